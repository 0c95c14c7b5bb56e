//! Proxies and certificates, with listeners of the test's own on both ends.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::server::{Server, says};
use super::{asking, run, workspace};
use crate::support::{Ran, Workspace};

/// Loopback is never sent to a proxy, but this short spelling of it is taken for a host's name.
const NEARBY: &str = "127.1";

fn ask_with(server: &Server, variables: &[(&str, &str)]) -> Ran {
    let space = workspace();
    let mut command = asking(&space, server, "answer --retries 0");
    for name in ["all_proxy", "http_proxy", "https_proxy", "no_proxy"] {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    command.envs(variables.iter().copied());
    run(command)
}

fn nearby(text: &'static str) -> Server {
    let mut server = Server::saying(text);
    server.url = server.url.replace("127.0.0.1", NEARBY);
    server
}

fn take(stream: &mut TcpStream, count: u8) -> Vec<u8> {
    let mut bytes = vec![0; count.into()];
    stream.read_exact(&mut bytes).unwrap();
    bytes
}

/// A SOCKS5 proxy (RFC 1928) that gives `code` and then answers in the target's place.
fn socks(code: u8) -> Server {
    let greet = move |mut stream| {
        let methods = take(&mut stream, 2)[1];
        take(&mut stream, methods);
        stream.write_all(&[5, 0]).unwrap();
        let length = if take(&mut stream, 4)[3] == 3 { take(&mut stream, 1)[0] } else { 4 };
        take(&mut stream, length + 2);
        stream.write_all(&[5, code, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        stream
    };
    Server::behind(greet, |_| says("42"))
}

/// An HTTP proxy that opens a tunnel and then answers in the target's place.
fn tunnel() -> Server {
    let greet = |mut stream: TcpStream| {
        BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        stream
    };
    Server::behind(greet, |_| says("42"))
}

#[test]
fn requests_go_through_the_proxy_unless_the_host_is_exempt() {
    let (target, socks, tunnel) = (nearby("41"), socks(0), tunnel());
    let [socks5, socks5h] = ["socks5", "socks5h"].map(|scheme| socks.url.replace("http", scheme));
    let exempt = format!("other.test , {NEARBY}");
    for (variables, verdict) in [
        (&[("ALL_PROXY", &*socks5)][..], "pass"),
        (&[("all_proxy", &socks5h)], "pass"),
        (&[("ALL_PROXY", &socks5), ("http_proxy", &tunnel.url)], "pass"),
        (&[("ALL_PROXY", &socks5), ("NO_PROXY", &exempt)], "wrong"),
        (&[("HTTPS_PROXY", &tunnel.url)], "wrong"),
    ] {
        assert_eq!(ask_with(&target, variables).exits(0).verdicts(), [verdict], "{variables:?}");
    }
    assert_eq!([socks, tunnel, target].map(|server| server.seen().len()), [2, 1, 2]);
}

#[test]
fn a_proxy_that_fails_is_named_and_not_passed_by() {
    let (target, refusing) = (nearby("42"), socks(2).url.replace("http://", ""));
    ask_with(&target, &[("ALL_PROXY", &format!("socks5://{refusing}"))])
        .exits(2)
        .says(&format!("through the proxy {refusing} in ALL_PROXY"))
        .says("stopped: cannot reach");
    ask_with(&target, &[("ALL_PROXY", &format!("ftp://{refusing}"))])
        .exits(2)
        .says("ALL_PROXY is not the address of a proxy");
    assert!(target.seen().is_empty());
}

#[test]
fn a_server_without_tls_is_not_blamed_on_certificates() {
    let greet = |mut stream: TcpStream| {
        stream.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").unwrap();
        std::io::copy(&mut stream, &mut std::io::sink()).ok();
        stream
    };
    let mut server = Server::behind(greet, |_| String::new());
    server.url = server.url.replace("http", "https");
    let ran = ask_with(&server, &[]).exits(2).says("try http://");
    assert!(!ran.stderr.contains("SSL_CERT_FILE"), "{}", ran.stderr);
}

/// Makes `NAME.pem`, and serves with it.
fn with_certificate(space: &Workspace, name: &str, more: &str) -> Server {
    let words = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} \
         -keyout {name}.key -out {name}.pem {more}"
    );
    let mut openssl = Command::new("openssl");
    openssl.args(words.split_whitespace()).current_dir(space.root());
    run(openssl).exits(0);
    let chain = vec![CertificateDer::from_pem_file(space.path(&format!("{name}.pem"))).unwrap()];
    let key = PrivateKeyDer::from_pem_file(space.path(&format!("{name}.key"))).unwrap();
    #[expect(deprecated, reason = "the provider that refgrade is built with")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let config = rustls::ServerConfig::builder_with_provider(crypto);
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(chain, key).unwrap());
    let greet = move |stream| {
        rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), stream)
    };
    let mut server = Server::behind(greet, |_| says("42"));
    server.url = server.url.replace("http", "https");
    server
}

#[test]
#[ignore = "second tier: needs openssl"]
fn a_refused_certificate_gets_advice_that_works() {
    const HERE: &str = "-addext subjectAltName=IP:127.0.0.1";
    const PLAIN: &str = "-addext basicConstraints=CA:FALSE";
    const SIGNED: &str = "-CA ca.pem -CAkey ca.key";
    let space = Workspace::new();
    for (name, more, trusted, code, message) in [
        ("ca", HERE.to_owned(), "ca", 2, PLAIN),
        ("own", format!("{HERE} {PLAIN}"), "own", 0, "pass"),
        ("leaf", format!("{HERE} {PLAIN} {SIGNED}"), "ca", 0, "pass"),
        ("stranger", format!("{HERE} {PLAIN} {SIGNED}"), "own", 2, "SSL_CERT_FILE names"),
        ("nameless", format!("{PLAIN} {SIGNED}"), "ca", 2, "subjectAltName"),
    ] {
        let server = with_certificate(&space, name, &more);
        let roots = space.path(&format!("{trusted}.pem"));
        let ran = ask_with(&server, &[("SSL_CERT_FILE", roots.to_str().unwrap())]);
        let advises_trust = ran.exits(code).says(message).stderr.contains("SSL_CERT_FILE");
        assert_eq!(advises_trust, name == "stranger", "{name}");
    }
}
