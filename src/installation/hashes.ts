/** Two 32-bit multiplicative hashes, against accidents. Node's own come in a module that takes longer to load than this to run. */
export function hashOfText(text: string): string {
  const halves = [0x01000193, 0x5bd1e995].map((factor) => {
    let value = text.length;
    for (let i = 0; i < text.length; i++) value = Math.imul(value ^ (value >>> 15) ^ text.charCodeAt(i), factor);
    return (value >>> 0).toString(16).padStart(8, "0");
  });
  return halves.join("");
}
