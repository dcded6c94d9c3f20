//! The view `log` of a trial's SQLite database, as it stands at one moment.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use crate::rows::Pages;
use crate::{Problem, Result, Source};

pub(crate) fn read(source: &Source) -> Result<(Vec<String>, Pages)> {
    let Some(path) = source.file() else {
        return Err(Problem::new("a database must be read from its own file").remedy("Give its path.").into());
    };
    let snapshot = || -> rusqlite::Result<_> {
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let mut statement = connection.prepare("SELECT * FROM log")?;
        let names: Vec<String> = statement.column_names().map(String::from).collect();
        let (mut pages, mut rows, mut line) = (Pages::default(), statement.query([])?, 0);
        while let Some(row) = rows.next()? {
            let page = pages.current(names.len());
            for column in 0..names.len() {
                match row.get_ref(column)? {
                    ValueRef::Null => {}
                    ValueRef::Integer(number) => page.set(column, number.to_string().as_bytes()),
                    ValueRef::Real(number) => page.set(column, number.to_string().as_bytes()),
                    ValueRef::Text(text) | ValueRef::Blob(text) => {
                        page.set(column, String::from_utf8_lossy(text).as_bytes())
                    }
                }
            }
            line += 1;
            page.end_row(line);
        }
        Ok((names, pages.finish()))
    };
    snapshot()
        .map_err(|error| Problem::new(format!("the database's table or view `log` cannot be read: {error}")).into())
}
