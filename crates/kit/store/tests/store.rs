//! The store returns what it was given, or says that it cannot.

use std::fs;

use hexterra_store::{Blob, Hash, KeyBuilder, Miss, Partial, Store};

fn keep(store: &Store, fill: u8) -> (Hash, Blob) {
    let (key, bytes) = (KeyBuilder::new("test").part(&fill).finish(), [fill; 1000]);
    let blob = Blob::of(&bytes);
    store.put(&blob, &bytes[..]).expect("writable");
    store.put_entry(&key, &[blob]).expect("writable");
    store.touch(&key, &[blob]);
    (key, blob)
}

#[test]
fn parts_of_a_key_do_not_run_together() {
    let key = |a: &str, b: &str| KeyBuilder::new("test").part(&a).part(&b).finish();
    assert_ne!(key("ab", "c"), key("a", "bc"));
}

#[test]
fn every_flipped_bit_and_every_cut_of_an_entry_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    let (key, blob) = keep(&store, 1);
    assert_eq!(store.entry(&key).unwrap(), [blob]);
    let path = store.root().join("entries").join(key.to_hex().as_str());
    let whole = fs::read(&path).unwrap();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 4;
        for damaged in [&flipped[..], &whole[..at]] {
            fs::write(&path, damaged).unwrap();
            assert!(matches!(store.entry(&key), Err(Miss::Damaged(_))));
        }
    }
}

#[test]
fn a_damaged_blob_is_found_by_reading_opening_and_verifying() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    let (_, blob) = keep(&store, 1);
    let damage =
        || fs::write(store.root().join("blobs").join(blob.hash.to_hex().as_str()), [2; 1000]);
    assert!(store.verify().unwrap().is_empty());
    damage().unwrap();
    assert!(matches!(store.read(&blob, &mut [0; 1000]), Err(Miss::Damaged(_))));
    damage().unwrap();
    assert!(matches!(store.open(&blob), Err(Miss::Damaged(_))));
    damage().unwrap();
    assert_eq!(store.verify().unwrap().len(), 1);
    assert!(matches!(store.open(&blob), Err(Miss::Missing)));
}

#[test]
fn prune_drops_the_least_recently_used() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    let [first, second, third] = [1, 2, 3].map(|fill| keep(&store, fill));
    store.touch(&first.0, &[first.1]);
    store.prune(2500).unwrap();
    assert!(store.entry(&first.0).is_ok() && store.entry(&third.0).is_ok());
    assert!(matches!(store.entry(&second.0), Err(Miss::Missing)));
    assert_eq!(store.usage().unwrap().entries, 2);
}

#[test]
fn a_pruned_store_is_known_to_be_within_its_cap_until_it_may_grow() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    keep(&store, 1);
    assert!(!store.is_known_within(u64::MAX));
    store.prune(5000).unwrap();
    assert!(store.is_known_within(5000) && !store.is_known_within(4999));
    store.may_grow();
    assert!(!store.is_known_within(u64::MAX));
}

#[test]
fn clear_leaves_foreign_files_and_files_being_written() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    keep(&store, 1);
    let foreign = [folder.path().join("notes.txt"), store.root().join("blobs/mine.txt")];
    foreign.iter().for_each(|path| fs::write(path, "mine").unwrap());
    let abandoned = store.root().join(".hexterra-partial-left");
    fs::write(&abandoned, "half").unwrap();
    let busy = Partial::new(store.root()).unwrap();

    store.clear().unwrap();
    assert_eq!(store.usage().unwrap().bytes, 0);
    assert!(foreign.iter().all(|path| path.exists()) && !abandoned.exists());
    busy.commit(&folder.path().join("finished")).unwrap();
}
