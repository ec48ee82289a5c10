use super::{may_hold_secret, redact, redact_name};

#[test]
fn no_secret_survives() {
    let rows = [
        ("connect postgres://admin:swordfish@db/shop failed", "swordfish"),
        ("connect amqp://admin:sword/fi@sh@db failed", "sword"),
        ("clone https://opensesame@host/repo", "opensesame"),
        ("GET https://host/a?api_key=opensesame&b=c", "opensesame"),
        ("Authorization: Bearer opensesame", "opensesame"),
        ("sent Basic dXNlcjpwYXNz", "dXNlc"),
        ("{\"password\": \"sword fish\"}", "fish"),
        ("DB_PASSWORD=swordfish psql", "swordfish"),
        ("login with password swordfish failed", "swordfish"),
        ("curl --token opensesame", "opensesame"),
        ("Incorrect API key provided: opensesame", "opensesame"),
        ("パスワード: swordfish", "swordfish"),
        ("bad ghp_abcdefghijklmnop", "abcdefgh"),
        ("bad AKIAABCDEFGHIJKLMNOP", "ABCDEFGH"),
        ("bad wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY", "wJalr"),
        ("bad eyJhbGciOiJub25lIn0.onlyletters.sig", "onlyletters"),
        ("bad qWeRtYuIoPaSdFgHjK", "qWeRt"),
        ("assert {'host': '....: 'swordfish'} == {}", "swordfish"),
        ("assert 'A' in environ({'DB': 'swordfish'})", "swordfish"),
        ("Command '['curl', '-u', 'admin:swordfish', '-pSwordfish', '--password', 'swordfish']'", "wordfish"),
        ("{ user: 'a', pass: 'swordfish' } {\"pass\":\"swordfish\"} dbPass: swordfish", "swordfish"),
        ("{'password': b'swordfish'} password=SecretStr('swordfish') [('password', 'swordfish')]", "swordfish"),
        ("<password>swordfish</password> SECRET_KEY_BASE=swordfish", "swordfish"),
        ("Authorization: token swordfish, or root:swordfish@tcp(db)/app", "swordfish"),
        ("mysql -pswordfish: the password is swordfish, password swordfish rejected", "swordfish"),
        ("Cookie: a=b; id=swordfish", "swordfish"),
        ("no answer from /hooks/T0001ABCD/Rk3vQz8mXw2LpB7nYt5HcJ9d", "Rk3vQz"),
        ("['podman', 'login', '-u', 'ci', '-p', 'Sword-fish!']", "fish"),
        ("jdbc:oracle:thin:app/Sword-fish@db:1521/shop", "fish"),
        ("post('u', auth=('admin', 'swordfish'))", "swordfish"),
        ("password=a<swordfish and password=SWORD_FISH", "ISH"),
        ("password=a<swordfish", "swordfish"),
        ("pin=271828 was refused", "271828"),
    ];
    for (line, secret) in rows {
        assert!(!redact(line).contains(secret), "{}", redact(line));
    }
}

#[test]
fn ordinary_code_and_identifiers_stay_readable() {
    let lines = [
        "JSONDecodeError in api.getHTTPClient, toJSONString and XMLHTTPRequestFactory",
        "org.springframework.beans.factory.NoSuchBeanDefinitionException: S3ClientV2Builder",
        "npm_config_registry is unset in ASIA_PACIFIC_REGION",
        "mkdir -p build/out && pytest -p no:cacheprovider",
        "Missing secret: STRIPE_KEY, and token: expired",
        "GET /api/v1/Users/42/Orders/7/Items/9",
        "password = os.environ[name]",
        "open /home/ci/shop/src/OAuthURLBuilder.java",
    ];
    for line in lines {
        assert_eq!(redact(line), line);
    }
}

#[test]
fn a_name_loses_only_what_is_surely_a_secret() {
    let rows = [
        ("db[host=db password=Sw0rd-fish]", "db[host=db password=<secret>]"),
        ("sends Bearer Rk3vQz8mXw2LpB7n", "sends Bearer <secret>"),
        ("get[https://a.example/?api_key=4f9c2b7e1a8d]", "get[https://a.example/?api_key=<secret>]"),
        ("login[password=wrong-password]", "login[password=wrong-password]"),
        ("login: rejects a password shorter than 8", "login: rejects a password shorter than 8"),
    ];
    for (name, kept) in rows {
        assert!(may_hold_secret(name), "{name}");
        assert_eq!(redact_name(name), kept);
    }
}

#[test]
fn nearly_every_random_key_is_known_by_its_look_alone() {
    const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (symbols, len, allowed) in [(64, 32, 5), (62, 32, 5), (62, 24, 10)] {
        let key = |seed: u32| -> String {
            let bytes = hex::decode(crate::digest::of(seed.to_le_bytes())).unwrap();
            bytes[..len].iter().map(|byte| char::from(ALPHABET[usize::from(*byte) % symbols])).collect()
        };
        let kept: Vec<String> = (0..1000).map(key).filter(|key| redact(key).contains(&key[8..20])).collect();
        assert!(kept.len() <= allowed, "{kept:?}");
    }
}
