//! The page in real Chromium, against the command.

mod browser;
mod compare;
mod data;
mod inside;
mod loading;
mod results;
mod server;
mod study;
mod support;
mod templates;
