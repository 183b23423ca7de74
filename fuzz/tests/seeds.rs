//! Keeps the fuzz targets working: each seed is accepted, and breaks no property.

macro_rules! targets {
    ($($target:ident),*) => {$(
        #[test]
        fn $target() {
            let target = mamparo_fuzz::$target::TARGET;
            let seeds = mamparo_fuzz::seeds(target);
            let refused = seeds.filter(|seed| !mamparo_fuzz::run(target, seed));
            let starts = refused.map(|seed| seed[..seed.len().min(80)].escape_ascii().to_string());
            assert_eq!(Vec::from_iter(starts), [""; 0]);
        }
    )*};
}

targets!(
    messages, policy, gateway, image, transfer, estate, drills, advisories, imports, replies,
    sheets
);
