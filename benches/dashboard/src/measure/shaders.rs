//! Counts what is in a folder of SPIR-V binaries, without the tools that are being measured.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::inputs::files_in;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
const OP_LINE: u16 = 8;
const OP_ENTRY_POINT: u16 = 15;
const OP_FUNCTION: u16 = 54;
const OP_NO_LINE: u16 = 317;

#[derive(Default)]
pub struct Census {
    /// Those in functions, but for line numbers.
    pub instructions: u64,
    /// Each file's name, and the stage of each of its entry points.
    pub entry_points: Vec<(OsString, Vec<u32>)>,
}

impl Census {
    pub fn of(folder: &Path) -> Result<Self> {
        let mut census = Self::default();
        for path in files_in(folder)? {
            census.add(&path).with_context(|| format!("cannot read {}", path.display()))?;
        }
        ensure!(!census.entry_points.is_empty(), "{} has no shaders", folder.display());
        Ok(census)
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        let bytes = fs::read(path)?;
        let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        ensure!(words.first() == Some(&MAGIC), "it is not little-endian SPIR-V");

        let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
        let (mut stages, mut is_in_functions) = (Vec::new(), false);
        while let Some(&first) = rest.first() {
            let (length, opcode) = ((first >> 16) as usize, first as u16);
            ensure!((1..=rest.len()).contains(&length), "an instruction has a bad length");
            is_in_functions |= opcode == OP_FUNCTION;
            match opcode {
                OP_ENTRY_POINT => stages.extend(rest[..length].get(1)),
                OP_LINE | OP_NO_LINE => {}
                _ => self.instructions += u64::from(is_in_functions),
            }
            rest = &rest[length..];
        }
        self.entry_points.push((path.file_name().unwrap_or_default().into(), stages));
        Ok(())
    }
}
