//! The exporter against real servers.

/// Runs `check(build)` as one test for each of the named builds, or for all.
macro_rules! on_builds {
    ($check:ident) => {
        on_builds!($check: Mysql57, Mysql8021, Mysql8033, Mysql84, Mysql9, Mariadb);
    };
    ($check:ident: $($build:ident),+) => {
        #[allow(non_snake_case)]
        mod $check {
            $(#[test]
            fn $build() -> anyhow::Result<()> {
                if lab::Build::$build.skipped() {
                    return Ok(());
                }
                super::$check(lab::Build::$build)
            })+
        }
    };
}

mod check;
mod clusters;
mod detection;
mod faults;
mod flush_state;
mod isolation;
mod limits;
mod replica;
mod scripted;
mod session;
mod settings;
mod statements;
mod targets;
mod watch;

const BINARY: &str = env!("CARGO_BIN_EXE_mysqlio_exporter");
const MIB: f64 = (1 << 20) as f64;
