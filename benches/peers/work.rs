//! The work that is timed.

pub enum Start {
    /// A script that makes the board.
    Script(&'static str),
    /// A file in Golly's collection.
    Golly(&'static str),
}

#[derive(PartialEq)]
pub enum Lifelib {
    None,
    Tiles,
    HashLife,
}

pub struct Work {
    pub name: &'static str,
    pub start: Start,
    pub generations: u64,
    /// Golly's best for it.
    pub algorithm: &'static str,
    pub lifelib: Lifelib,
}

const fn soup(name: &'static str, code: &'static str, generations: u64, algorithm: &'static str) -> Work {
    Work { name, start: Start::Script(code), generations, algorithm, lifelib: Lifelib::None }
}

const fn life(name: &'static str, code: &'static str, generations: u64) -> Work {
    Work { lifelib: Lifelib::Tiles, ..soup(name, code, generations, "QuickLife") }
}

const fn file(name: &'static str, path: &'static str, generations: u64, algorithm: &'static str) -> Work {
    Work { name, start: Start::Golly(path), generations, algorithm, lifelib: Lifelib::None }
}

const fn regular(name: &'static str, path: &'static str, generations: u64) -> Work {
    Work { lifelib: Lifelib::HashLife, ..file(name, path, generations, "HashLife") }
}

#[rustfmt::skip]
pub const WORK: &[Work] = &[
    soup("80×49 torus, B34/S34", r#"set_rule("B34/S34"); fill(0.5)"#, 30_000, "QuickLife"),
    soup("120×70 Klein bottle, B34/S34", r#"set_rule("B34/S34:K120*,70"); fill(0.5)"#, 20_000, "QuickLife"),
    soup("4096² torus", "torus(4096, 4096); fill(0.5)", 3000, "QuickLife"),
    soup("4000×3000, dead edges", r#"set_grid("P4000,3000"); fill(0.5)"#, 3000, "QuickLife"),
    life("Lidka", r#"plane(); place("lidka")"#, 30_000),
    life("2048² soup", "plane(); fill(0, 0, 2048, 2048, 0.5)", 20_000),
    soup("256² soup, B34/S34", r#"plane(); set_rule("B34/S34"); fill(0, 0, 256, 256, 0.5)"#, 3000, "QuickLife"),
    soup("1000² soup, B38/S23", r#"plane(); set_rule("B38/S23"); fill(0, 0, 1000, 1000, 0.5)"#, 8000, "QuickLife"),
    soup("1024² soup, B2n3/S23-q", r#"plane(); set_rule("B2n3/S23-q"); fill(0, 0, 1024, 1024, 0.5)"#, 5000, "QuickLife"),
    soup("1024² soup, B3/S2-i34q", r#"plane(); set_rule("tlife"); fill(0, 0, 1024, 1024, 0.5)"#, 5000, "QuickLife"),
    soup("1024² soup, B2/S34H", r#"plane(); set_rule("B2/S34H"); fill(0, 0, 1024, 1024, 0.5)"#, 5000, "QuickLife"),
    regular("metacatacryst", "HashLife/Eventful/metacatacryst.mc", 1 << 32),
    regular("unlimited-novelty", "HashLife/Eventful/unlimited-novelty.mc", 1 << 18),
    regular("metapixel-galaxy", "HashLife/Metacell/metapixel-galaxy.mc.gz", 1 << 20),
    regular("twinprimes", "Life/Miscellaneous/twinprimes.rle", 300_000),
    soup("512² torus, Brian's Brain", r#"set_rule("/2/3:T512,512"); fill(0.5)"#, 500, "Generations"),
    soup("256² soup, Star Wars", r#"plane(); set_rule("345/2/4"); fill(0, 0, 256, 256, 0.5)"#, 1000, "Generations"),
    soup("1024² torus, Bosco's Rule", r#"set_rule("R5,C2,S33-57,B34-45:T1024,1024"); fill(0.5)"#, 300, "Larger than Life"),
    file("WireWorld primes", "WireWorld/primes.mc", 1_000_000, "RuleLoader"),
    file("Evoloop", "Loops/Evoloop-finite.rle", 16_384, "RuleLoader"),
    file("Hutton's replicator", "Self-Rep/JvN/Hutton-replicator.rle", 32_768, "JvN"),
];

/// Each seed gives another of the isotropic rules that have Life's glider.
pub const RANDOM_RULE: Work = soup(
    "random isotropic rules",
    r#"plane(); let r = pattern("glider").rule_range(4); set_rule(random_rule(r.min, r.max)); fill(0, 0, 512, 512, 0.5)"#,
    1000,
    "QuickLife",
);
