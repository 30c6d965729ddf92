//! One file over HTTP, with a progress bar.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

/// Several times the largest download, and the most that an archive may unpack to.
pub const MAX_BYTES: u64 = 200_000_000;
/// How long a server may stay silent.
const PATIENCE: Duration = Duration::from_secs(60);

#[expect(
    deprecated,
    reason = "ring lacks only post-quantum key exchange, and the files are public and checksummed"
)]
pub fn agent(proxy: Option<Proxy>) -> Agent {
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(RootCerts::PlatformVerifier)
        .build();
    let config = Agent::config_builder()
        .tls_config(tls)
        .proxy(proxy)
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE))
        .user_agent(concat!("utter/", env!("CARGO_PKG_VERSION")));
    config.build().new_agent()
}

pub fn get(agent: &Agent, url: &str, label: &str) -> Result<Vec<u8>> {
    let body = agent.get(url).call()?.into_body();
    let (bar, template) = match body.content_length() {
        Some(length) => (
            ProgressBar::new(length),
            "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left",
        ),
        None => (ProgressBar::no_length(), "{msg} {bytes}"),
    };
    let bar = bar
        .with_style(ProgressStyle::with_template(template)?)
        .with_message(label.to_owned());
    let mut bytes = Vec::new();
    let read = bar
        .wrap_read(body.into_with_config().limit(MAX_BYTES).reader())
        .read_to_end(&mut bytes);
    bar.finish_and_clear();
    read?;
    Ok(bytes)
}

pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
