//! Opens a ledger: recognises the file, creates or upgrades it, and explains what went wrong.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Result, TransactionBehavior};

use crate::base::Fault;

/// "RfGd", in the file's header.
const APPLICATION_ID: i64 = 0x5266_4764;

/// Step N takes a ledger from format N to N + 1. A released step is never edited: add another.
const MIGRATIONS: [&str; 2] = [include_str!("schema.sql"), include_str!("format-2.sql")];

/// The format that this release writes.
const FORMAT: i64 = MIGRATIONS.len() as i64;

/// Waits for another process's lock, for a minute or two in all. SQLite's own handler backs off to
/// 100 ms, and so keeps missing the short gaps between a busy writer's batches.
fn wait(attempts: i32) -> bool {
    std::thread::sleep(Duration::from_millis(1));
    attempts < 90_000
}

/// Creates the ledger and its folder if need be.
pub fn open_to_write(path: &Path) -> Result<Connection, Fault> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|error| {
            Fault::in_file(path, format!("cannot create the ledger's folder: {error}"))
                .remedy(ELSEWHERE)
        })?;
    }
    crate::run::sandbox::survive_oversized_writes();
    let (mut db, format) = recognise(path, OpenFlags::SQLITE_OPEN_CREATE)?;
    prepare(&mut db, format).map_err(|error| explain(path, &error))?;
    Ok(db)
}

/// Never creates a file. One of an older format is upgraded, or a passing copy of it if it cannot
/// be written.
pub fn open_to_read(path: &Path) -> Result<Connection, Fault> {
    if !path.exists() {
        return Err(Fault::in_file(path, "there is no ledger here")
            .remedy("run `refgrade grade` first, or name another file with --ledger"));
    }
    let (mut db, format) = recognise(path, OpenFlags::empty())?;
    let ready = match format {
        FORMAT => Ok(db),
        // The run that was creating it ended first, or has not got that far yet.
        0 => Connection::open_in_memory().and_then(|mut db| migrate(&mut db).map(|()| db)),
        _ => match migrate(&mut db) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::ReadOnly) => {
                let folder = tempfile::tempdir().map_err(|error| {
                    Fault::in_file(path, format!("cannot copy the ledger to upgrade it: {error}"))
                        .remedy("make it writable, or set TMPDIR")
                })?;
                upgraded_copy(&db, &folder.path().join("ledger.db"))
            }
            upgraded => upgraded.map(|()| db),
        },
    };
    ready.map_err(|error| explain(path, &error))
}

/// The connection can still read once `copy` has been deleted.
fn upgraded_copy(db: &Connection, copy: &Path) -> Result<Connection> {
    db.execute("VACUUM INTO ?", [uri(copy)])?;
    let mut db = Connection::open(copy)?;
    migrate(&mut db).map(|()| db)
}

/// Connects without changing the file, and returns its format: 0 if it is still empty.
fn recognise(path: &Path, create: OpenFlags) -> Result<(Connection, i64), Fault> {
    // SQLite would take a file of one byte for an empty one, and wait for ever on a named pipe.
    if fs::metadata(path).is_ok_and(|file| !file.is_file() || file.len() == 1) {
        return Err(foreign(path));
    }
    let log = fs::metadata(beside(path, "-wal")).map_or(0, |log| log.len());
    let inspect = |options: &str| {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | create;
        let mut db =
            Connection::open_with_flags(uri(path) + options, flags | OpenFlags::SQLITE_OPEN_URI)?;
        db.busy_handler(Some(wait))?;
        // Closing would move the log of a file that we refuse into the file itself.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, log > 0)?;
        let header: (i64, i64, i64) = db.query_row(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
             FROM pragma_application_id, pragma_user_version",
            [],
            |row| row.try_into(),
        )?;
        Ok((db, header))
    };
    let inspected = inspect("").or_else(|error: rusqlite::Error| match error.sqlite_error_code() {
        // In a read-only folder or on a full disk, SQLite cannot make the files that readers share.
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::SystemIoFailure)
            if create.is_empty() && log == 0 =>
        {
            inspect("?mode=ro&immutable=1")
        }
        _ => Err(error),
    });
    let (db, header) = inspected.map_err(|error| explain(path, &error))?;
    let format = match header {
        (0, 0, 0) => 0,
        (APPLICATION_ID, format @ 1..=FORMAT, _) => format,
        (APPLICATION_ID, format, _) if format > FORMAT => {
            return Err(Fault::in_file(path, newer("ledger", format, FORMAT)).remedy(UPGRADE));
        }
        _ => return Err(foreign(path)),
    };
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)
        .map_err(|error| explain(path, &error))?;
    // SQLite would otherwise plan a look-up again for each value that is bound to it.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)
        .map_err(|error| explain(path, &error))?;
    db.set_prepared_statement_cache_capacity(48);
    Ok((db, format))
}

fn prepare(db: &mut Connection, format: i64) -> Result<()> {
    if format == 0 {
        // An empty file has nothing to lose, so its header need not wait for the disk.
        db.execute_batch("PRAGMA page_size = 8192; PRAGMA synchronous = OFF")?;
    }
    // When two processes switch at once, SQLite fails one of them without asking the busy handler.
    let mut attempts = 0;
    while let Err(error) = db.execute_batch("PRAGMA journal_mode = WAL") {
        attempts += 100;
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || !wait(attempts) {
            return Err(error);
        }
    }
    db.execute_batch(
        "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = OFF; PRAGMA cache_size = -16384;
         PRAGMA journal_size_limit = 67108864; PRAGMA wal_autocheckpoint = 5000",
    )?;
    if format < FORMAT { migrate(db) } else { Ok(()) }
}

fn migrate(db: &mut Connection) -> Result<()> {
    let change = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Asked again under the lock, because another process may have got here first.
    let format: i64 = change.query_row("PRAGMA user_version", [], |row| row.get(0))?;
    for (step, sql) in (1..).zip(MIGRATIONS).filter(|(step, _)| *step > format) {
        change.execute_batch(sql)?;
        change.pragma_update(None, "application_id", APPLICATION_ID)?;
        change.pragma_update(None, "user_version", step)?;
    }
    super::blocks::fill(&change, usize::MAX)?;
    change.commit()
}

/// A path as SQLite's URI, so that names such as `:memory:` and `a?b` are only names.
fn uri(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let escaped = |&byte: &u8| match char::from(byte) {
        plain if plain.is_ascii_alphanumeric() => plain.to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file:{}", path.as_os_str().as_encoded_bytes().iter().map(escaped).collect::<String>())
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

const ELSEWHERE: &str = "name another file with --ledger";
pub const UPGRADE: &str = "upgrade refgrade to use it";

pub fn newer(what: &str, format: i64, known: i64) -> String {
    format!(
        "this {what} is from a newer version of refgrade: its format is {format}, and this release \
         reads up to {known}"
    )
}

fn foreign(path: &Path) -> Fault {
    Fault::in_file(path, "this is not a refgrade ledger, and was left as it is").remedy(ELSEWHERE)
}

/// SQLite's error in the user's terms.
pub fn explain(path: &Path, error: &rusqlite::Error) -> Fault {
    let (cause, remedy) = match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => return foreign(path),
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => (
            "cannot write the ledger: the disk is full or failing, or a size limit was reached",
            "what was committed is whole: make room and run the same command again",
        ),
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            ("another process keeps the ledger locked", "let it finish, and try again")
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => (
            "cannot open or write the ledger",
            "check the permissions of the file and its folder, or name another with --ledger",
        ),
        _ => ("the ledger is damaged", "restore a copy, or merge an export into a new ledger"),
    };
    Fault::in_file(path, format!("{cause} ({error})")).remedy(remedy)
}

/// A stored value that cannot be what this release wrote.
pub fn damaged(cause: impl ToString) -> rusqlite::Error {
    let code = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT);
    rusqlite::Error::SqliteFailure(code, Some(cause.to_string()))
}
