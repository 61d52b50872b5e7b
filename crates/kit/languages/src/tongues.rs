//! The stocks from which languages descend. Each list has its commonest sounds first.

/// Sounds have spaces between, and `-` is none.
pub struct Tongue {
    /// What starts a word.
    pub initials: &'static str,
    /// What stands between two vowels.
    pub medials: &'static str,
    pub vowels: &'static str,
    /// What ends a word.
    pub finals: &'static str,
    /// Changes that some of its languages have made, as `old>new`.
    pub shifts: &'static str,
}

pub const TONGUES: &[Tongue] = &[
    Tongue {
        initials: "c v m s t l p - b r f d tr br g n cr",
        medials: "l r n v t s c m nt ll rr d nd rc st g br",
        vowels: "a e o i u ia",
        finals: "- - - s n r l",
        shifts: "v>b ll>lh s>z nt>nd u>ou rr>r",
    },
    Tongue {
        initials: "h s v b k t r g sk st - f d br l n th",
        medials: "r l n rn ld nd v k st lv rd m sk ng d ll",
        vowels: "a e o i u ei y",
        finals: "- n r m l k nd rg ld s",
        shifts: "v>w sk>sh ei>ai th>d y>u k>g",
    },
    Tongue {
        initials: "k t m h n p - w r l v",
        medials: "k n r m t h l p w ng v",
        vowels: "a i o u e ai au",
        finals: "-",
        shifts: "r>l w>v h>f ng>n au>oa t>k",
    },
    Tongue {
        initials: "k s - m h d z b r sh t q j n kh f",
        medials: "r h m s b d z l sh rz dr n f kh sr bb",
        vowels: "a i u a e",
        finals: "- n r d m h sh l b z",
        shifts: "q>g j>y u>o sh>s kh>h z>dh",
    },
    Tongue {
        initials: "v z k b d s m r l p br gr dr - t st sl",
        medials: "r v l sk zn d n br st t rn dr sh m g lk",
        vowels: "o a e i u",
        finals: "- v n k r sk ts d l",
        shifts: "v>w g>h sh>sz ts>c u>y sk>sh",
    },
    Tongue {
        initials: "- c g d t m br l k b gl p r tr n gw",
        medials: "r l n dr nn th v rr m d ll lw nd rv g",
        vowels: "a e i o y ae u",
        finals: "n - r th l ch d s rn",
        shifts: "v>f ae>ai y>i th>dh gw>w ll>l",
    },
    Tongue {
        initials: "m k n t b s w l d g z mb ny - ch nd",
        medials: "l mb nd k ng m r t w s n b z ny g",
        vowels: "a u o i e",
        finals: "-",
        shifts: "l>r s>sh w>v z>j ch>ts k>kw",
    },
    Tongue {
        initials: "k t - b s y d ch m g z kh n",
        medials: "r l k rg t nd sh lt b rk m z y ng",
        vowels: "a u e o i",
        finals: "n - r k l t z sh y",
        shifts: "y>j k>q ch>sh b>p z>s d>t",
    },
    Tongue {
        initials: "- th k p m l s t d n ph r x h kr",
        medials: "r l n th s m d k nth ss ph t rm g dr",
        vowels: "a e o i y ei",
        finals: "- s n s r",
        shifts: "k>c ph>f y>i ss>tt ei>ae th>t",
    },
    Tongue {
        initials: "k s t v l h p r m j - n",
        medials: "l r v kk ll n s t lm rv nt hk m st pp",
        vowels: "a i e o u aa ai",
        finals: "- - n - s",
        shifts: "kk>g aa>a j>y pp>b v>w hk>ht",
    },
    Tongue {
        initials: "t ch k p m - y hu s n x qu ll",
        medials: "k p t ch m n y l nk r sk lp w nt",
        vowels: "a i u o e",
        finals: "- - n k l y",
        shifts: "k>c hu>w x>sh ll>l ch>tz u>o",
    },
    Tongue {
        initials: "s k m p r v b d n ch - j g t dh bh sh",
        medials: "r l n v nd m d t sh ng dr p y nj th rm",
        vowels: "a i a u e o",
        finals: "- - r n m l t",
        shifts: "v>b sh>s j>z dh>d bh>v th>t",
    },
];
