// A Korean particle has one form after a consonant and another after a vowel, and a program's values come before many.

const FIRST_SYLLABLE = 0xac00;
const FINALS = 28;
/** The index of ㄹ among the final consonants. */
const RIEUL = 8;

/** How a word ends when it is read aloud. Digits are read in Korean, and Latin letters as English words are. */
function endingOf(word: string): "vowel" | "rieul" | "consonant" {
  const spoken = word.replace(/(?<=\S)\([^()]*\)$/, "").replace(/[^\p{L}\p{N}]+$/u, "");
  if (/[가-힣]$/.test(spoken)) {
    const final = (spoken.charCodeAt(spoken.length - 1) - FIRST_SYLLABLE) % FINALS;
    return final === 0 ? "vowel" : final === RIEUL ? "rieul" : "consonant";
  }
  if (/([178]|le?)$/i.test(spoken)) return "rieul";
  return /([036]|[mn]|ng|ck|[aeiou][pt])$/i.test(spoken) ? "consonant" : "vowel";
}

const particle =
  (afterConsonant: string, afterVowel: string, afterRieul = afterConsonant) =>
  (word: string | number): string =>
    `${word}${{ consonant: afterConsonant, vowel: afterVowel, rieul: afterRieul }[endingOf(String(word))]}`;

export const eul = particle("을", "를");
export const i = particle("이", "가");
export const eun = particle("은", "는");
export const gwa = particle("과", "와");
export const ro = particle("으로", "로", "로");
