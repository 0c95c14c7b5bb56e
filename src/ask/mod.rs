//! Asks a model the suite's problems, saves each reply, grades it, and asks for repairs.

pub mod batch;
mod client;
mod command;
mod connection;
mod credentials;
mod endpoint;
mod http;
mod prompt;
mod proxy;
mod repair;
mod request;
mod secrets;
mod session;
mod store;
mod trouble;

pub use client::{Client, Route, Rules};
pub use endpoint::Endpoint;
pub use http::Http;
pub use prompt::{Prompt, Wording};
pub use request::{Protocol, Settings};
pub use secrets::Secrets;
pub use session::Session;
pub use store::Store;
