use rustc_hash::FxHashMap;

/// Numbers names in the order in which they first come.
#[derive(Default)]
pub struct Numbering {
    pub names: Vec<String>,
    /// A short name is its own key, which spares a large table a cache miss for each row.
    short: FxHashMap<[u64; 2], u32>,
    long: FxHashMap<String, u32>,
}

/// The bytes of a name, and then its length, if they fit.
fn packed(name: &str) -> Option<[u64; 2]> {
    let mut bytes = [0; 16];
    (bytes[..15].get_mut(..name.len())?).copy_from_slice(name.as_bytes());
    bytes[15] = name.len() as u8;
    let whole = u128::from_le_bytes(bytes);
    Some([whole as u64, (whole >> 64) as u64])
}

impl Numbering {
    pub fn number(&mut self, name: &str) -> u32 {
        let next = self.names.len() as u32;
        let number = match packed(name) {
            Some(key) => *self.short.entry(key).or_insert(next),
            None => self.long.get(name).copied().unwrap_or_else(|| {
                self.long.insert(name.to_owned(), next);
                next
            }),
        };
        if number == next {
            self.names.push(name.to_owned());
        }
        number
    }
}
