// The service worker. Where the network fails, it answers with the copies that the page has kept.

const cacheName = `utter ${registration.scope}`;

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname, searchParams } = new URL(request.url);
  // The page looks up models, workers and results by itself.
  if (request.method !== "GET" || searchParams.has("v")) return;
  const address = origin + pathname.replace(/\/index\.html$/, "/");
  const kept = async () => (await caches.match(address, { cacheName, ignoreVary: true })) ?? Response.error();
  event.respondWith(fetch(request).catch(kept));
});
