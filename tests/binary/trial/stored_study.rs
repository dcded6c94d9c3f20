//! The database by itself is enough, and reading it leaves nothing behind.

use super::{files, finish, in_a_task, log, start, stop};
use crate::support::Folder;

#[test]
fn reading_leaves_no_file_however_the_server_ended() {
    let folder = Folder::with(&[]);
    let server = start(&folder, "");
    let mut participant = in_a_task(&server, "p");
    participant.press("accept").unwrap();
    for _ in 0..3 {
        participant.step(0).unwrap();
    }
    finish(&mut participant);
    let rows = log(&folder);
    drop(server);
    let copied = Folder::with(&[]);
    for name in ["trial.db", "trial.db-wal"] {
        copied.write(name, &files(&folder)[name]);
    }
    stop(start(&folder, ""));
    assert_eq!(files(&folder).into_keys().collect::<Vec<_>>(), ["trial.db"]);

    for folder in [folder, copied] {
        let before = files(&folder);
        assert_eq!(log(&folder), rows);
        folder.run("participants trial.db");
        folder.run("analyse trial.db");
        assert!(files(&folder) == before);
    }
}
