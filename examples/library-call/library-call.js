// Calls the JDK's own libraries: exact decimals, a digest, and a stream with JavaScript lambdas.
// Run: node examples/library-call/library-call.js
import { createJvm } from "dalgona";

const jvm = await createJvm();

const BigDecimal = jvm.type("java.math.BigDecimal");
console.log(`0.1 + 0.2 = ${new BigDecimal("0.1").add(new BigDecimal("0.2"))}`);

const digest = jvm.type("java.security.MessageDigest").getInstance("SHA-1").digest(new TextEncoder().encode("abc"));
console.log(`SHA-1 of abc = ${jvm.type("java.util.HexFormat").of().formatHex(digest)}`);

const factors = jvm.type("java.util.stream.LongStream").rangeClosed(1, 20);
console.log(`20! = ${factors.reduce(1, (product, factor) => product * factor)}`);

jvm.dispose();
