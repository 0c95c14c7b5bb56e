//! Reaches a server, and says truly why it cannot be reached.

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;

use rustls::CertificateError;
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Error, ProxyProtocol};

use super::Endpoint;
use super::endpoint::variable;
use super::proxy::NamedProxy;
use super::trouble::{Next, Trouble};
use crate::base::Fault;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Connection {
    pub agent: Agent,
    proxy: Option<NamedProxy>,
}

impl Connection {
    pub fn open(endpoint: &Endpoint, timeout: Duration) -> Result<Self, Fault> {
        let named = NamedProxy::choose(endpoint, variable)?;
        let proxy = named.as_ref().map(|named| named.proxy.clone());
        let has_tls = endpoint.is_encrypted()
            || proxy.as_ref().is_some_and(|proxy| proxy.protocol() == ProxyProtocol::Https);
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds with cc")]
        let crypto = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(crypto))
            .root_certs(if has_tls { roots()? } else { RootCerts::WebPki });
        let agent = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy)
            .max_redirects(0)
            .http_status_as_error(false)
            // A kept connection that the server has closed would cost a retry, to save very little.
            .max_idle_connections(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(timeout))
            .user_agent(concat!("refgrade/", env!("CARGO_PKG_VERSION")));
        Ok(Self { agent: agent.build().new_agent(), proxy: named })
    }

    pub fn trouble(&self, url: &str, error: &Error) -> Trouble {
        use ErrorKind::{ConnectionRefused, HostUnreachable, NetworkUnreachable};
        let (way, suspect) = match &self.proxy {
            Some(proxy) => (format!(" through {proxy}"), "the proxy, or set NO_PROXY"),
            None => (String::new(), "the server"),
        };
        let tls = match error {
            Error::Io(error) => error.get_ref().and_then(|inner| inner.downcast_ref()),
            Error::Rustls(error) => Some(error),
            _ => None,
        };
        if let Some(tls) = tls {
            let Trouble { why, next } = insecure(tls);
            return next.because(format!("no secure connection to {url}{way}: {why}"));
        }
        let is_out_of_reach = match error {
            Error::Io(error) => match error.kind() {
                ConnectionRefused | HostUnreachable | NetworkUnreachable => true,
                // How the refusals of a SOCKS proxy come.
                ErrorKind::Other | ErrorKind::PermissionDenied if self.proxy.is_some() => true,
                _ => error.to_string().contains("failed to lookup address"),
            },
            Error::Timeout(when) => matches!(when, ureq::Timeout::Connect | ureq::Timeout::Resolve),
            Error::HostNotFound | Error::ConnectionFailed | Error::ConnectProxyFailed(_) => true,
            error => matches!(error, Error::Tls(_)),
        };
        match error {
            _ if is_out_of_reach => Next::Reconnect.because(format!(
                "cannot reach {url}{way}: {error}; check --base-url and {suspect}"
            )),
            Error::Timeout(_) => Next::Retry(None).because("no reply came within --timeout"),
            _ => Next::Retry(None).because(format!("the connection{way} broke: {error}")),
        }
    }
}

fn insecure(error: &rustls::Error) -> Trouble {
    let refusal = match error {
        rustls::Error::InvalidCertificate(refusal) => refusal,
        rustls::Error::InvalidMessage(_) => {
            return Next::Reconnect
                .because("what came back is not TLS; try http:// in the address");
        }
        _ => return Next::Reconnect.because(error),
    };
    Next::Stop.because(match refusal {
        CertificateError::UnknownIssuer | CertificateError::BadSignature => {
            "no trusted authority signed its certificate; SSL_CERT_FILE names a PEM file that \
             must hold the one that did"
                .to_owned()
        }
        // What `openssl req -x509` makes by default. rustls has no name of its own for it.
        CertificateError::Other(other) if format!("{other:?}").contains("CaUsedAsEndEntity") => {
            "its certificate is marked as an authority's, which is refused for a server even if \
             trusted; make it again with `-addext basicConstraints=CA:FALSE`"
                .to_owned()
        }
        CertificateError::NotValidForNameContext { .. } => {
            format!("{refusal}; use a name from its subjectAltName in the address")
        }
        _ => format!("its certificate is refused: {refusal}"),
    })
}

/// Those in `SSL_CERT_FILE`, or else Mozilla's.
fn roots() -> Result<RootCerts, Fault> {
    let Some(path) = variable("SSL_CERT_FILE") else { return Ok(RootCerts::WebPki) };
    let fault = |cause: String| Fault::in_file(&path, cause).remedy("correct SSL_CERT_FILE");
    let pem = std::fs::read(&path).map_err(|error| fault(error.to_string()))?;
    let certificates =
        ureq::tls::parse_pem(&pem).map_while(Result::ok).filter_map(|item| match item {
            PemItem::Certificate(certificate) => Some(certificate),
            _ => None,
        });
    match certificates.collect::<Vec<_>>() {
        none if none.is_empty() => Err(fault("there is no PEM certificate in it".to_owned())),
        some => Ok(some.into()),
    }
}
