//! An export that stops half way, and a file that is written while it is read, lose nothing.

use std::path::Path;

use seamscope::support::output::Batch;
use seamscope::support::{Error, Progress, Source};

fn files_below(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    entries.map(|entry| entry.unwrap().file_name().to_str().unwrap().to_owned()).collect()
}

#[test]
fn an_export_stopped_half_way_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let earlier = folder.path().join("earlier.txt");
    std::fs::write(&earlier, "old").unwrap();
    let mut batch = Batch::new(&[]);
    for path in [&earlier, &folder.path().join("new/deeper/file.txt")] {
        batch.add(path, |out| out.write_all(b"new")).unwrap();
    }
    assert_eq!(files_below(folder.path()).len(), 5, "two temporary files and two folders have come");
    drop(batch);
    assert_eq!(files_below(folder.path()), ["earlier.txt"]);
    assert_eq!(std::fs::read(earlier).unwrap(), b"old");
}

#[test]
fn a_file_written_while_it_is_read_is_refused_unless_the_read_was_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sim.vdb");
    let source = Source::from(&path);
    let progress = Progress::default();
    std::fs::write(&path, "first").unwrap();
    assert!(source.read_unchanged(|| Ok(())).is_ok());
    let error = source.read_unchanged(|| Ok(std::fs::write(&path, "second")?)).unwrap_err().to_string();
    assert!(error.contains("sim.vdb") && error.contains("changed while it was read"), "{error}");
    progress.cancel();
    let cancelled = source.read_unchanged(|| std::fs::write(&path, "and third").map(|()| progress.advance(0))?);
    assert!(matches!(cancelled, Err(Error::Cancelled)));
}
