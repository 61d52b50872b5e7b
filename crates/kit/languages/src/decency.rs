//! Keeps English obscenities and slurs out of invented names.

use std::sync::LazyLock;

/// In ROT13, so that nobody need read them.
const FOUL: &str = "nany nahf nefr nff onfgneq ovgpu obyyb obare obbo ohttre ohz ohgg puvax pyvg pbpx pbba penc phz phag qntb qnza \
    qvpx qvx qvyqb qlxr snt snaal sneg shp shx shd tbbx uvgyre ubzb ubeal wnc wvm xvxr xbx xhz xhag zvatr zbeba \
    anmv arte avt avccyr betl cnxv crqb cravf cvff cbb cbea cevpx chor chff chgn dhrre encr encvfg ergneq fpebg \
    frzra frk funt fuvg fulg fynt fyhg fzhg fcrez fcvp fchax fhpx gvg gheq gjng intva ihyin jnax juber jbt jbc";

static FRAGMENTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let turned = |letter: u8| char::from(b'a' + (letter - b'a' + 13) % 26);
    FOUL.split(' ').map(|word| word.bytes().map(turned).collect()).collect()
});

/// Whether no part of `word`, which is in lower case, is foul.
pub fn is_decent(word: &str) -> bool {
    !FRAGMENTS.iter().any(|fragment| word.contains(fragment))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_foul_word_is_found_within_another() {
        assert_eq!(
            ["scunthorpe", "penistone", "valmora"].map(super::is_decent),
            [false, false, true]
        );
    }
}
