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

pub use client::{Client, RequestArgs, Route};
pub use endpoint::Endpoint;
pub use http::Http;
pub use prompt::{Prompt, Template};
pub use request::{Protocol, Sampling};
pub use secrets::Secrets;
pub use session::Session;
pub use store::Replies;
