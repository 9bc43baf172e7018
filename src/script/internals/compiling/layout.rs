//! [`Layout`]: where machine code finds the parts of one of Rhai's values. Rust promises none of it, so it is measured.

use rhai::{Array, Dynamic, Map};

/// A value is two words. The first has its kind, a boolean's value and its tag, and the second is its body.
pub(crate) const VALUE_BYTES: usize = 16;
pub(crate) const BODY: usize = 8;
pub(crate) const BOOL_SHIFT: i64 = 8;
/// The rest of the first word is padding, or is 0 unless the value is a constant or true.
pub(crate) const KIND_AND_TAG: i64 = 0xffff_ffff_0000_00ff_u64 as i64;

#[derive(Debug)]
pub(crate) struct Layout {
    /// The lowest byte of each kind.
    pub unit: u8,
    pub bool: u8,
    pub int: u8,
    pub float: u8,
    pub array: u8,
    pub map: u8,
    pub shared: u8,
    /// From a shared value's body to the value.
    pub shared_value: usize,
    /// From an array's body to these three.
    pub array_items: usize,
    pub array_length: usize,
    pub array_capacity: usize,
}

fn address<T>(thing: &T) -> usize {
    std::ptr::from_ref(thing).expose_provenance()
}

impl Layout {
    /// `peek` reads the word at an address. Gives nothing unless all is as the constants here say.
    pub fn probe(peek: &dyn Fn(usize) -> u64) -> Option<Self> {
        (size_of::<Dynamic>() == VALUE_BYTES && size_of::<usize>() == 8 && cfg!(target_endian = "little"))
            .then_some(())?;
        let (head, body) =
            (|value: &Dynamic| peek(address(value)), |value: &Dynamic| peek(address(value) + BODY));
        let mut items = Array::with_capacity(3);
        items.push(Dynamic::UNIT);
        let samples: [Dynamic; 8] = [
            Dynamic::UNIT,
            false.into(),
            (-7i64).into(),
            0.3.into(),
            items.into(),
            Map::new().into(),
            Dynamic::ZERO.into_shared(),
            "".into(),
        ];
        let [_, _, int, float, array, map, shared, _] = &samples;
        let (items, entries, inner) =
            (array.read_lock::<Array>()?, map.read_lock::<Map>()?, shared.read_lock::<Dynamic>()?);
        let has_plain_head = |sample: &Dynamic| {
            let (mut tagged, constant) = (sample.clone(), sample.clone().into_read_only());
            tagged.set_tag(-2);
            // The one byte of the three that says "constant" is 0 otherwise.
            let mark = if sample.is_bool() { 16 } else { 8 };
            let marks = [sample, &constant].map(|value| (head(value) >> mark) as u8);
            head(sample) & KIND_AND_TAG as u64 <= 63 && head(&tagged) >> 32 == 0xffff_fffe && marks == [0, 1]
        };
        let flags = [Dynamic::FALSE, Dynamic::TRUE].each_ref().map(|flag| (head(flag) >> BOOL_SHIFT) as u8);
        let bodies = [-7i64 as u64, 0.3f64.to_bits(), address(&*items) as u64, address(&*entries) as u64];
        (samples.iter().all(has_plain_head)
            && flags == [0, 1]
            && [int, float, array, map].map(body) == bodies)
            .then_some(())?;
        let word_of = |wanted: usize| {
            [0, 8, 16].into_iter().find(|offset| peek(address(&*items) + offset) == wanted as u64)
        };
        let [unit, bool, int, float, array, map, kind_of_shared, _] =
            samples.each_ref().map(|sample| head(sample) as u8);
        Some(Self {
            unit,
            bool,
            int,
            float,
            array,
            map,
            shared: kind_of_shared,
            shared_value: address(&*inner)
                .checked_sub(body(shared) as usize)
                .filter(|offset| *offset < 64)?,
            array_items: word_of(address(&items[0]))?,
            array_length: word_of(items.len())?,
            array_capacity: word_of(items.capacity())?,
        })
    }
}
