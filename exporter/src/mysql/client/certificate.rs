//! Checks the server's certificate as far as `ssl-mode` asks.
//!
//! webpki does the work, except for three things that the MySQL client accepts and it does not:
//! X.509 version 1, a self-signed certificate given as its own CA, and a host name in the CN.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::{CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime};
use rustls::{CertificateError, DigitallySignedStruct, OtherError, SignatureScheme};
use webpki::{EndEntityCert, KeyUsage, RawPublicKeyEntity};
use x509_cert::certificate::{CertificateInner, Raw, Version};
use x509_cert::der::asn1::AnyRef;
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{NameConstraints, SubjectAltName};

type Certificate = CertificateInner<Raw>;

/// What is wrong, as the end of a sentence about the server's certificate.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("is malformed: {0}")]
    Malformed(#[from] x509_cert::der::Error),
    #[error("is valid only from {0}; renew it, or check this host's clock")]
    Dates(String),
    #[error("is not signed by a CA in ssl-ca that is valid today; its issuer is {0:.200}")]
    Issuer(String),
    #[error("is not for {host} but for {names:.200}; connect by that name, or use VERIFY_CA")]
    Name { host: String, names: String },
    #[error("rests on SHA-1, RSA below 2048 bits or another unsupported algorithm; replace it")]
    Algorithm,
    #[error("has a key that did not sign the handshake, or is RSA below 2048 bits")]
    Handshake,
    #[error("is refused: {0}")]
    Other(webpki::Error),
}

impl From<Flaw> for rustls::Error {
    fn from(flaw: Flaw) -> Self {
        CertificateError::Other(OtherError(Arc::new(flaw))).into()
    }
}

/// Judges a server. In every mode it must prove that it holds its certificate's key.
#[derive(Debug)]
pub struct Verifier {
    /// From `VERIFY_CA` up.
    pub authorities: Option<Vec<CertificateDer<'static>>>,
    /// Under `VERIFY_IDENTITY`.
    pub host: Option<String>,
    pub algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    fn verify(
        &self,
        der: &CertificateDer,
        intermediates: &[CertificateDer],
        now: UnixTime,
    ) -> Result<(), Flaw> {
        let Some(authorities) = &self.authorities else {
            return Ok(());
        };
        let leaf = Certificate::from_der(der)?;
        check_dates(&leaf, now)?;
        // Unlike OpenSSL, webpki does not look at a CA's dates.
        let is_current = |der: &&CertificateDer| {
            Certificate::from_der(der).is_ok_and(|ca| check_dates(&ca, now).is_ok())
        };
        let authorities: Vec<_> = authorities.iter().filter(is_current).collect();
        let constrained = if authorities.contains(&der) {
            false
        } else if leaf.tbs_certificate().version() == Version::V1 {
            self.check_issuer(der, &leaf, &authorities)?
        } else {
            self.check_chain(der, &leaf, &authorities, intermediates, now)?
        };
        match &self.host {
            Some(host) => check_name(der, &leaf, host, constrained),
            None => Ok(()),
        }
    }

    /// Returns whether a CA on the path has name constraints.
    fn check_chain(
        &self,
        der: &CertificateDer,
        leaf: &Certificate,
        authorities: &[&CertificateDer],
        intermediates: &[CertificateDer],
        now: UnixTime,
    ) -> Result<bool, Flaw> {
        use webpki::Error as E;
        let anchors = authorities.iter();
        let anchors = anchors.filter_map(|ca| webpki::anchor_from_trusted_cert(ca).ok());
        let anchors: Vec<_> = anchors.collect();
        let entity = EndEntityCert::try_from(der).map_err(Flaw::Other)?;
        let (all, usage) = (self.algorithms.all, KeyUsage::server_auth());
        match entity.verify_for_usage(all, &anchors, intermediates, now, usage, None, None) {
            Ok(path) => Ok(path.anchor().name_constraints.is_some()
                || (path.intermediate_certificates()).any(|ca| has_name_constraints(&ca.der()))),
            Err(E::UnknownIssuer | E::InvalidSignatureForPublicKey | E::CaUsedAsEndEntity) => {
                Err(Flaw::Issuer(leaf.tbs_certificate().issuer().to_string()))
            }
            Err(
                E::UnsupportedSignatureAlgorithmContext(_)
                | E::UnsupportedSignatureAlgorithmForPublicKeyContext(_),
            ) => Err(Flaw::Algorithm),
            Err(other) => Err(Flaw::Other(other)),
        }
    }

    /// Version 1 has no extensions, so its issuer's signature is all that there is to check.
    /// Returns whether that issuer has name constraints.
    fn check_issuer(
        &self,
        der: &CertificateDer,
        leaf: &Certificate,
        authorities: &[&CertificateDer],
    ) -> Result<bool, Flaw> {
        let parts = Vec::<AnyRef>::from_der(der)?;
        let [signed, algorithm, _] = parts.as_slice() else {
            return Err(Flaw::Algorithm);
        };
        let (signed, signature) = (signed.to_der()?, leaf.signature().raw_bytes());
        let known = self.algorithms.all.iter();
        let known: Vec<_> = known
            .filter(|known| *known.signature_alg_id() == *algorithm.value())
            .copied()
            .collect();
        if known.is_empty() {
            return Err(Flaw::Algorithm);
        }
        let issuer = leaf.tbs_certificate().issuer();
        let signed_it = |ca: &&&CertificateDer| {
            Certificate::from_der(ca).is_ok_and(|ca| ca.tbs_certificate().subject() == issuer)
                && has_signed(ca, &known, &signed, signature)
        };
        match authorities.iter().find(signed_it) {
            Some(ca) => Ok(has_name_constraints(ca)),
            None => Err(Flaw::Issuer(issuer.to_string())),
        }
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        end_entity: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        self.verify(end_entity, intermediates, now)?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let mut schemes = self.algorithms.mapping.iter();
        let found = schemes.find(|(scheme, _)| *scheme == signed.scheme);
        let (_, algorithms) = found.ok_or(Flaw::Algorithm)?;
        if !has_signed(certificate, algorithms, message, signed.signature()) {
            return Err(Flaw::Handshake.into());
        }
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let key = public_key(certificate)?;
        rustls::crypto::verify_tls13_signature_with_raw_key(message, &key, signed, &self.algorithms)
            .map_err(|_| Flaw::Handshake.into())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// The key in a certificate of any version.
pub fn public_key(der: &CertificateDer) -> Result<SubjectPublicKeyInfoDer<'static>, Flaw> {
    let certificate = Certificate::from_der(der)?;
    let key = certificate.tbs_certificate().subject_public_key_info();
    Ok(key.to_der()?.into())
}

fn has_signed(
    signer: &CertificateDer,
    algorithms: &[&dyn rustls::pki_types::SignatureVerificationAlgorithm],
    message: &[u8],
    signature: &[u8],
) -> bool {
    let Ok(key) = public_key(signer) else {
        return false;
    };
    RawPublicKeyEntity::try_from(&key).is_ok_and(|key| {
        let mut algorithms = algorithms.iter();
        algorithms.any(|&algorithm| key.verify_signature(algorithm, message, signature).is_ok())
    })
}

fn has_name_constraints(der: &CertificateDer) -> bool {
    let found = Certificate::from_der(der)
        .and_then(|ca| ca.tbs_certificate().get_extension::<NameConstraints>());
    !matches!(found, Ok(None))
}

fn check_dates(certificate: &Certificate, now: UnixTime) -> Result<(), Flaw> {
    let validity = certificate.tbs_certificate().validity();
    let (from, to) = (validity.not_before, validity.not_after);
    let seconds = from.to_unix_duration().as_secs()..=to.to_unix_duration().as_secs();
    if seconds.contains(&now.as_secs()) {
        Ok(())
    } else {
        Err(Flaw::Dates(format!("{from} to {to}")))
    }
}

/// The CN counts only without DNS names, and not under name constraints, which webpki
/// does not apply to it.
fn check_name(
    der: &CertificateDer,
    leaf: &Certificate,
    host: &str,
    constrained: bool,
) -> Result<(), Flaw> {
    let by_webpki = EndEntityCert::try_from(der)
        .ok()
        .zip(ServerName::try_from(host).ok())
        .is_some_and(|(entity, name)| entity.verify_is_valid_for_subject_name(&name).is_ok());
    let contents = leaf.tbs_certificate();
    let alternatives = contents.get_extension::<SubjectAltName>()?;
    let alternatives = alternatives.map(|(_, names)| names.0).unwrap_or_default();
    let dns_names = alternatives.iter().filter_map(|name| match name {
        GeneralName::DnsName(name) => Some(name.to_string()),
        _ => None,
    });
    let mut names: Vec<_> = dns_names.collect();
    let mut by_common_name = false;
    if let (true, Some(name)) = (names.is_empty(), contents.subject().common_name()?) {
        by_common_name = !constrained && covers(&name.value(), host);
        names.push(name.value().into_owned());
    }
    if by_webpki || by_common_name {
        return Ok(());
    }
    let (host, names) = (host.to_owned(), names.join(", "));
    Err(Flaw::Name { host, names })
}

/// A wildcard stands for the first label, above a domain of at least two.
fn covers(pattern: &str, host: &str) -> bool {
    match (pattern.strip_prefix("*."), host.split_once('.')) {
        (Some(domain), Some((_, rest))) => {
            let is_ip = host.parse::<std::net::IpAddr>().is_ok();
            !is_ip && domain.contains('.') && domain.eq_ignore_ascii_case(rest)
        }
        _ => pattern.eq_ignore_ascii_case(host),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::TestRunner;
    use rustls::pki_types::pem::PemObject;

    use super::*;

    #[test]
    fn no_damaged_certificate_panics_or_passes() -> anyhow::Result<()> {
        let folder = lab::Certificates::new()?;
        let read = |file| CertificateDer::from_pem_file(folder.path(file));
        #[allow(deprecated, reason = "as in the client itself")]
        let provider = rustls::crypto::ring::default_provider();
        let verifier = Verifier {
            authorities: Some(vec![read("ca.pem")?]),
            host: Some("db".to_owned()),
            algorithms: provider.signature_verification_algorithms,
        };
        for extensions in ["", "subjectAltName=DNS:db"] {
            folder.issue("db", "ca", extensions)?;
            let whole = read("db.pem")?;
            verifier.verify(&whole, &[], UnixTime::now())?;
            let damage = (any::<prop::sample::Index>(), 1u8..);
            TestRunner::new(crate::seeded()).run(&damage, |(place, bits)| {
                let mut damaged = whole.to_vec();
                *place.get_mut(&mut damaged) ^= bits;
                prop_assert!(
                    verifier
                        .verify(&damaged.into(), &[], UnixTime::now())
                        .is_err()
                );
                Ok(())
            })?;
        }
        Ok(())
    }

    #[test]
    fn a_wildcard_covers_one_label_of_a_name() {
        assert!(covers("*.db.example", "A.DB.example"));
        assert!(!covers("*.db.example", "a.b.db.example"));
        assert!(!covers("*.example", "db.example"));
        assert!(!covers("*.0.0.1", "127.0.0.1"));
    }
}
