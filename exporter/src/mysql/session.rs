//! One login: it counts our statements, and remembers what the account may not read.

use std::time::Duration;

use super::client::{Connection, Error, Options, Patience, Row};
use super::text;
use crate::health::Problem;

/// What a collector read, or why it could not. The connection is fine either way.
pub type Outcome<T> = Result<T, Problem>;

/// The privilege behind InnoDB's monitors and status text.
pub const PROCESS: &str = "PROCESS ON *.*";

/// The reason given for a denied statement.
pub const MISSING_GRANT: &str = "missing_grant";

/// Access to a schema, a table, a column or an operation is denied.
const DENIED: [u16; 4] = [1044, 1142, 1143, 1227];

/// A connection with its bookkeeping.
pub struct Session {
    connection: Connection,
    sent: u64,
    account: String,
    /// Kept only to be compared: on MariaDB it holds the password's hash.
    grants: Vec<Row>,
    missing_grants: Vec<&'static str>,
}

impl Session {
    /// Logs in.
    pub fn open(options: &Options, patience: Patience) -> Result<Self, Error> {
        let mut session = Self {
            connection: Connection::open(options, patience)?,
            sent: 0,
            account: String::new(),
            grants: Vec::new(),
            missing_grants: Vec::new(),
        };
        session.grants = session.read_grants()?;
        // Whatever the server's defaults, never hold a transaction open or queue for a lock.
        session.query("SET SESSION autocommit = 1, lock_wait_timeout = 1")?;
        let rows = session.query("SELECT CURRENT_USER()")?;
        let account = rows.first().and_then(|row| text(row, 0));
        session.account = quote_account(account.unwrap_or_default());
        Ok(session)
    }

    /// The connection under it.
    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// The account as `GRANT` takes it.
    pub fn account(&self) -> &str {
        &self.account
    }

    /// How many statements it has sent.
    pub fn sent(&self) -> u64 {
        self.sent
    }

    /// Runs a statement that sampling cannot do without.
    pub fn query(&mut self, sql: &str) -> Result<Vec<Row>, Error> {
        self.sent += 1;
        self.connection.query(sql)
    }

    /// Runs a statement whose failure costs only its own metrics.
    pub fn optional(&mut self, sql: &str) -> Result<Outcome<Vec<Row>>, Error> {
        match self.query(sql) {
            Err(error) if error.server_code().is_some() => Ok(Err(error.problem())),
            answer => answer.map(Ok),
        }
    }

    /// Like [`Session::optional`], for a statement that needs `grant`. Once that is denied, the
    /// statement is not sent again, so that we do not fill the server's audit log.
    pub fn privileged(
        &mut self,
        sql: &str,
        grant: &'static str,
    ) -> Result<Outcome<Vec<Row>>, Error> {
        if !self.missing_grants.contains(&grant) {
            match self.query(sql) {
                Ok(rows) => return Ok(Ok(rows)),
                Err(error) => match error.server_code() {
                    Some(code) if DENIED.contains(&code) => self.missing_grants.push(grant),
                    Some(_) => return Ok(Err(error.problem())),
                    None => return Err(error),
                },
            }
        }
        Ok(Err(self.ask_for(&[grant])))
    }

    /// The problem of lacking these grants, with the statements that mend it.
    pub fn ask_for(&self, grants: &[&str]) -> Problem {
        let statement = |grant| format!(" GRANT {grant} TO {};", self.account);
        let statements: String = grants.iter().map(statement).collect();
        Problem::broken(MISSING_GRANT, format!("run:{statements}"))
    }

    /// Whether a new login is worth a try: global privileges take effect only then.
    pub fn has_new_grants(&mut self) -> Result<bool, Error> {
        Ok(!self.missing_grants.is_empty() && self.read_grants()? != self.grants)
    }

    /// Whether connection `id` of ours has been in one statement for at least `duration`.
    pub fn is_stuck(&mut self, id: u64, duration: Duration) -> Result<bool, Error> {
        let rows = self.optional(&format!(
            "SELECT 1 FROM information_schema.PROCESSLIST \
             WHERE ID = {id} AND COMMAND IN ('Query', 'Killed') AND TIME >= {} \
             AND USER = SUBSTRING_INDEX(USER(), '@', 1)",
            duration.as_secs()
        ))?;
        Ok(rows.is_ok_and(|rows| !rows.is_empty()))
    }

    fn read_grants(&mut self) -> Result<Vec<Row>, Error> {
        Ok(self.optional("SHOW GRANTS")?.unwrap_or_default())
    }
}

/// Backticks mean the same in every SQL mode.
fn quote_account(account: &str) -> String {
    let account = account.replace('`', "``");
    let (user, host) = account.rsplit_once('@').unwrap_or((&account, "%"));
    format!("`{user}`@`{host}`")
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_account_name_stays_a_name() {
        assert_eq!(super::quote_account("a@b`; --@10.%"), "`a@b``; --`@`10.%`");
    }
}
