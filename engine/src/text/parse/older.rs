//! Reading the names and attributes of older [`Release`]s.

use super::Parser;
use crate::attributes::{Attr, AttrDef};
use crate::diagnostic::Result;
use crate::ops::Dialect;
use crate::text::{OlderDictionary, Release};

impl Parser<'_> {
    /// Notes that the text has a spelling of `release`.
    pub(super) fn note_release(&mut self, release: &'static Release) {
        if self.release.is_none_or(|oldest| release.number < oldest.number) {
            self.release = Some(release);
        }
    }

    /// What `find` gives for today's spelling of `name`, if that is an older release's.
    #[cold]
    pub(super) fn by_older_name<T>(
        &mut self,
        name: &[u8],
        find: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let name = str::from_utf8(name).ok()?;
        let (release, found) = Release::all(self.cx)
            .find_map(|release| Some((release, find(&release.name_now(name)?)?)))?;
        self.note_release(release);
        Some(found)
    }

    /// The dialect that has this name, or had it.
    pub(super) fn dialect_named(&mut self, name: &[u8]) -> Option<&'static Dialect> {
        let cx = self.cx;
        let older = |name: &str| cx.dialect_of(name.as_bytes());
        cx.dialect(name).or_else(|| self.by_older_name(&[name, b"."].concat(), older))
    }

    /// Today's spelling of a dictionary's key.
    pub(super) fn key_now(&mut self, key: &[u8]) -> Attr {
        let cx = self.cx;
        let may_be_older = key.contains(&b'.') && cx.dialect_of(key).is_none();
        let now = may_be_older.then(|| self.by_older_name(key, |now| Some(Attr::string(cx, now))));
        now.flatten().unwrap_or_else(|| Attr::string(cx, key))
    }

    /// Reads an attribute where one of the kind `def` belongs, and which can therefore be in an
    /// older spelling. It can also be of the wrong kind.
    pub fn attr_expecting(&mut self, def: &AttrDef) -> Result<Attr> {
        self.value_of_entry(Attr::string(self.cx, def.name))
    }

    /// Reads the value of a dictionary's entry, which is of the kind that `key` names if it is in
    /// an older spelling.
    pub(super) fn value_of_entry(&mut self, key: Attr) -> Result<Attr> {
        if self.peek() == b'{' { self.older_dictionary(key) } else { self.attr() }
    }

    #[cold]
    fn older_dictionary(&mut self, kind: Attr) -> Result<Attr> {
        let (cx, at, dictionary) = (self.cx, self.position(), self.attr()?);
        let is_kind = |it: &&OlderDictionary| Some(it.def.name.as_bytes()) == kind.as_bytes(cx);
        let found =
            Release::all(cx).find_map(|it| Some((it, it.dictionaries.iter().find(is_kind)?)));
        let Some((release, older)) = found else { return Ok(dictionary) };
        self.note_release(release);
        match ((older.read)(cx, dictionary), older.malformed) {
            (None, Some(message)) => Err(self.error_at(at, message)),
            (attr, _) => Ok(attr.unwrap_or(dictionary)),
        }
    }
}
