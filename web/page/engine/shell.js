// Follows a worker's wasm-bindgen script. The first message brings the WebAssembly, and each later
// one a request. An answer, a refusal or a crash goes back.

const crash = (cause) => postMessage({ crash: String(cause?.message ?? cause) });
addEventListener("unhandledrejection", (event) => crash(event.reason));

// Nothing else tells of a lost device: its work just never ends, or gives wrong values.
if (self.GPUAdapter) {
  const requestDevice = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (wanted) {
    const device = await requestDevice.call(this, wanted);
    device.lost.then(() => crash("the GPU device was lost"));
    return device;
  };
}

onmessage = async ({ data: [request, file] }) => {
  const start = performance.now();
  try {
    const answer = request
      ? await wasm_bindgen.answer(request, file)
      : void (await wasm_bindgen({ module_or_path: file }));
    postMessage({ answer, milliseconds: performance.now() - start });
  } catch (error) {
    if (typeof error === "string") postMessage({ refusal: error });
    else crash(error);
  }
};
