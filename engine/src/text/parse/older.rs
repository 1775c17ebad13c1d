//! Reading the names and attributes of older [`Release`]s.

use super::Parser;
use crate::attributes::{Attr, AttrDef, NamedAttr};
use crate::diagnostic::Result;
use crate::ops::Dialect;
use crate::text::Release;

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
    #[inline]
    pub(super) fn dialect_named(&mut self, name: &[u8]) -> Option<&'static Dialect> {
        let cx = self.cx;
        let older = |name: &str| cx.dialect_of(name.as_bytes());
        cx.dialect(name).or_else(|| self.by_older_name(&[name, b"."].concat(), older))
    }

    /// Today's spelling of a dictionary's key.
    #[inline]
    pub(super) fn key_now(&mut self, key: &[u8]) -> Attr {
        let cx = self.cx;
        let may_be_older = key.contains(&b'.') && cx.dialect_of(key).is_none();
        let now = may_be_older.then(|| self.by_older_name(key, |now| Some(Attr::string(cx, now))));
        now.flatten().unwrap_or_else(|| Attr::string(cx, key))
    }

    /// Today's spelling of the value in a dictionary's entry.
    #[inline]
    pub(super) fn value_now(&mut self, entry: NamedAttr) -> Attr {
        match entry.value.as_dictionary(self.cx) {
            Some(_) => self.older_dictionary(entry.name_bytes(self.cx), entry.value),
            None => entry.value,
        }
    }

    /// Reads an attribute where one of the kind `def` belongs, and which can therefore be in an
    /// older spelling. It can also be of the wrong kind.
    pub fn attr_expecting(&mut self, def: &AttrDef) -> Result<Attr> {
        let value = self.attr()?;
        Ok(self.value_now(NamedAttr::new(self.cx, def.name, value)))
    }

    #[cold]
    fn older_dictionary(&mut self, kind: &[u8], dictionary: Attr) -> Attr {
        let cx = self.cx;
        for release in Release::all(cx) {
            if let Some(older) =
                release.dictionaries.iter().find(|it| it.def.name.as_bytes() == kind)
            {
                self.note_release(release);
                return (older.read)(cx, dictionary).unwrap_or(dictionary);
            }
        }
        dictionary
    }
}
