//! The words that belong to the preprocessor, the compiler and the assembler.

use crate::dialect::Rules;
use crate::scan::class::NameBytes;

const KEYWORDS: &str = "\
    asm auto break case char continue default defined do double else enum extern float for goto if \
    int long register return short sizeof static struct switch typedef union unsigned void while";

/// The registers and the instructions, and the routines that compiled code calls without a `_`.
const ASSEMBLER_WORDS: &str = "\
    r0 r1 r2 r3 r4 r5 sp pc fr0 fr1 fr2 fr3 fr4 fr5 \
    absf adc adcb add addf als alsc ash ashc asl aslb asr asrb bcc bcs bec beq bes bge bgt bhi bhis \
    bic bicb bis bisb bit bitb ble blo blos blt bmi bne bpl bpt br bvc bvs ccc cfcc clc cln clr clrb \
    clrf clv clz cmp cmpb cmpf com comb csm dec decb div divf dvd emt halt inc incb iot jbr jcc jcs \
    jec jeq jes jge jgt jhi jhis jle jlo jlos jlt jmi jmp jne jpl jsr jvc jvs ldfps mark mfpd mfpi \
    mfps mfpt modf mov movb movei movf movfi movfo movie movif movof mpy mtpd mtpi mtps mul mulf neg \
    negb negf nop reset rol rolb ror rorb rti rts rtt sbc sbcb scc sec sen setd setf seti setl sev \
    sez sob spl stfps stst sub subf swab sxt sys trap tst tstb tstf tstset wait wrtlck xor \
    cerror cret csv fltused ldiv lmul lrem mcount";

fn is_among(list: &str, name: &[u8]) -> bool {
    list.split(' ').any(|word| word.as_bytes() == name)
}

/// What a word is, if it can't be a name of the program's own.
pub(super) fn objection(name: &[u8], rules: &Rules) -> Option<&'static str> {
    let is_identifier = name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().all(|&byte| NameBytes::new(false).has(byte));
    let mut predefined = rules.predefined.iter().chain(&["__LINE__", "__FILE__"]);
    if !is_identifier {
        Some("not an identifier")
    } else if is_among(KEYWORDS, name) {
        Some("a keyword")
    } else {
        predefined
            .any(|other| other.as_bytes() == name)
            .then_some("a predefined macro")
    }
}

pub(super) fn is_assembler_word(name: &[u8]) -> bool {
    is_among(ASSEMBLER_WORDS, name)
}
