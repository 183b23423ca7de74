#![no_main]

mamparo_fuzz::main!(replies);
