//! Which proxy the environment names for a server, by curl's rules.

use std::fmt;
use std::net::IpAddr;

use ureq::Proxy;

use super::Endpoint;
use crate::base::Fault;

pub struct NamedProxy {
    pub proxy: Proxy,
    variable: String,
}

impl NamedProxy {
    /// `variable` looks a name up in the environment.
    pub fn choose(
        endpoint: &Endpoint,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Option<Self>, Fault> {
        let either_case = |name: &str| {
            let names = [name.to_owned(), name.to_uppercase()];
            names.into_iter().find_map(|name| Some((variable(&name)?, name)))
        };
        let exempt = either_case("no_proxy").unwrap_or_default().0.to_ascii_lowercase();
        let host = endpoint.host();
        if endpoint.is_loopback() || exempt.split([',', ' ', '\t']).any(|one| covers(one, &host)) {
            return Ok(None);
        }
        let own = format!("{}_proxy", endpoint.uri.scheme_str().unwrap_or_default());
        let Some((address, variable)) = either_case(&own).or_else(|| either_case("all_proxy"))
        else {
            return Ok(None);
        };
        // The text is not repeated, since it may hold a password.
        let proxy = Proxy::new(&address).map_err(|_| {
            fault!("{variable} is not the address of a proxy")
                .remedy("write it like http://host:3128 or socks5h://host:1080")
        })?;
        Ok(Some(Self { proxy, variable }))
    }
}

impl fmt::Display for NamedProxy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the proxy {}:{} in {}", self.proxy.host(), self.proxy.port(), self.variable)
    }
}

/// Whether an entry of `NO_PROXY` stands for `host`.
fn covers(entry: &str, host: &str) -> bool {
    if let Some(start) = entry.strip_suffix('*') {
        return host.starts_with(start);
    }
    if let Some(address) = ip_address(host) {
        return is_in_network(address, entry) == Some(true);
    }
    let domain = entry.trim_start_matches('*').trim_matches('.');
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn ip_address(text: &str) -> Option<IpAddr> {
    text.trim_matches(['[', ']']).parse().ok()
}

/// `network` is one address, or an address and `/BITS`.
fn is_in_network(address: IpAddr, network: &str) -> Option<bool> {
    let (start, bits) = network.split_once('/').map_or((network, None), |(a, b)| (a, Some(b)));
    let (same, all) = match (address, ip_address(start)?) {
        (IpAddr::V4(a), IpAddr::V4(b)) => ((a.to_bits() ^ b.to_bits()).leading_zeros(), 32),
        (IpAddr::V6(a), IpAddr::V6(b)) => ((a.to_bits() ^ b.to_bits()).leading_zeros(), 128),
        _ => return None,
    };
    Some(same >= bits.map_or(Ok(all), str::parse).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str, set: &[(&str, &str)]) -> Option<String> {
        let endpoint = Endpoint::choose(None, Some(url), "m").unwrap();
        let variable = |name: &str| set.iter().find(|one| one.0 == name).map(|one| one.1.into());
        NamedProxy::choose(&endpoint, variable).unwrap().map(|named| named.variable)
    }

    #[test]
    fn the_variable_of_the_scheme_comes_first_and_lower_case_before_upper() {
        let set = ["https_proxy", "HTTPS_PROXY", "ALL_PROXY", "http_proxy"].map(|name| (name, "p"));
        for (from, name) in [(0, "https_proxy"), (1, "HTTPS_PROXY"), (2, "ALL_PROXY")] {
            assert_eq!(chosen("https://m.test", &set[from..]).unwrap(), name);
        }
        assert_eq!(chosen("https://m.test", &set[3..]), None);
        assert_eq!(chosen("http://m.test", &set).unwrap(), "http_proxy");
        assert_eq!(chosen("http://localhost", &set), None);
    }

    #[test]
    fn no_proxy_holds_domains_and_networks() {
        for (host, list, is_exempt) in [
            ("api.corp.test", "corp.test", true),
            ("API.corp.test.:8443", "a.test , Corp.Test. ", true),
            ("api.corp.test", "a.test corp.test", true),
            ("corp.test", ".corp.test", true),
            ("api.corp.test", "*.corp.test", true),
            ("api.corp.test", "*", true),
            ("notcorp.test", "corp.test,,", false),
            ("corp.test", "api.corp.test", false),
            ("192.0.2.7", "192.0.2.7", true),
            ("192.0.2.7", "192.0.2.0/29", true),
            ("192.0.2.8", "192.0.2.0/29, 2.8, 192.0.2.8/33, ::/0", false),
            ("[2001:db8::1]", "2001:db8::/32", true),
            ("[2001:db8::1]", "2001:db8::2", false),
        ] {
            let proxy =
                chosen(&format!("https://{host}"), &[("ALL_PROXY", "p"), ("NO_PROXY", list)]);
            assert_eq!(proxy.is_none(), is_exempt, "{host} in {list}");
        }
    }
}
