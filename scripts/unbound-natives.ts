// Lists the native methods of the class library that the VM has no code for. DALGONA_JAVA_HOME chooses the library.
//
//   npm run natives:unbound [-- module ...]
import { Access } from "../src/classfile/access-flags.js";
import type { ClassFile, MethodInfo } from "../src/classfile/class-file.js";
import { parseClassFile } from "../src/classfile/parser.js";
import { findClassLibrary } from "../src/installation/class-library.js";
import { INTRINSICS } from "../src/engine/intrinsics/intrinsics.js";
import { SystemHost } from "../src/host/node/this-system.js";
import { RuntimeImage } from "../src/host/runtime-image.js";
import { nativeCodeOf } from "../src/natives/registry.js";

const intrinsics = new Set(INTRINSICS.map(({ name }) => name));

/** Calls of these are linked, not bound (JVMS §2.9.3). */
function isSignaturePolymorphic(file: ClassFile, method: MethodInfo): boolean {
  return /^java\/lang\/invoke\/(Method|Var)Handle$/.test(file.name) && (method.accessFlags & Access.varargs) !== 0;
}

function nativeMethodsOf(file: ClassFile): { name: string; isBound: boolean }[] {
  return file.methods
    .filter((method) => (method.accessFlags & Access.native) !== 0 && !isSignaturePolymorphic(file, method))
    .map((method) => {
      const signature = method.name + method.descriptor;
      const name = `${file.name}.${signature}`;
      const key = method.accessFlags & Access.static ? `static ${signature}` : signature;
      return { name, isBound: intrinsics.has(name) || nativeCodeOf(file.name, key, image.isWindows) !== undefined };
    });
}

const library = findClassLibrary(process.env);
const image = new RuntimeImage(new SystemHost(), library.home);
for (const module of process.argv.length > 2 ? process.argv.slice(2) : ["java.base"]) {
  const classFiles = image.list(module).filter((path) => path.endsWith(".class") && path !== "module-info.class");
  const natives = classFiles.flatMap((path) => nativeMethodsOf(parseClassFile(image.read(module, path)!)));
  const unbound = natives.flatMap(({ name, isBound }) => (isBound ? [] : name)).sort();
  for (const name of unbound) console.log(name);
  console.log(`${module} ${library.fullVersion}: ${unbound.length} of ${natives.length} native methods are unbound`);
}
