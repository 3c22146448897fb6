import type { ClassFile } from "../../classfile/class-file.js";
import type { Routine } from "../../control/routine.js";
import { ClassTrait } from "../../memory/metadata-layout.js";
import type { Hierarchy, VerifiedType } from "../../verifier/hierarchy.js";
import { verifyClass } from "../../verifier/verify.js";
import { ClassState, type JavaClass } from "../java-class.js";
import { loadClass } from "../loading/loading.js";
import { isTrustedAccessor } from "./access-control.js";
import { constrainOverriding } from "./signature-constraints.js";
import { verifyUnlessKnown } from "./verdicts.js";
import { buildVtable } from "./vtable.js";

/** JVMS §5.4. Fields were prepared when the class was created, and references are resolved when first used. */
export function* link(type: JavaClass): Routine {
  const unlinked = [];
  for (let each: JavaClass | null = type; each?.state === ClassState.loaded; each = each.superclass)
    unlinked.push(each);
  for (const each of unlinked.reverse()) {
    for (const parent of each.interfaces) if (parent.state === ClassState.loaded) yield* link(parent);
    const isVerified = needsVerification(each);
    if (isVerified) yield* verifyUnlessKnown(each, (onLoad) => verifyClass(each.file, hierarchyOf(each, onLoad)));
    // Verification may have run Java code, which may have linked the class.
    if (each.state !== ClassState.loaded) continue;
    if (isVerified) each.area.events.classReached?.(each, "verified");
    if (!each.loader.isBootstrap) constrainOverriding(each);
    buildVtable(each);
    each.state = ClassState.linked;
    each.area.events.classReached?.(each, "prepared");
    if (each.area.events.classLinked) yield* each.area.events.classLinked(each);
  }
}

/** A file that is to replace the class's own is verified whichever loader has the class. */
export function* verifyVersion(type: JavaClass, file: ClassFile): Routine {
  if (type.area.services.verify !== "none" && !isTrustedAccessor(type)) yield* verifyClass(file, hierarchyOf(type));
}

function needsVerification(type: JavaClass): boolean {
  const { verify } = type.area.services;
  const isLibrarys = type.loader.isBootstrap || type.has(ClassTrait.fromImage);
  return (verify === "all" || (verify === "remote" && !isLibrarys)) && !isTrustedAccessor(type);
}

/** A class as the verifier sees it. */
class TypeView implements VerifiedType {
  readonly name: string;
  readonly isInterface: boolean;

  constructor(
    private readonly type: JavaClass,
    private readonly viewOf: (type: JavaClass) => TypeView,
  ) {
    this.name = type.classFile?.name ?? type.name;
    this.isInterface = type.isInterface;
  }

  get superclass(): VerifiedType | null {
    return this.type.superclass && this.viewOf(this.type.superclass);
  }

  isInSamePackageAs(other: VerifiedType): boolean {
    return other instanceof TypeView && this.type.isInSamePackageAs(other.type);
  }

  memberAccessFlags(name: string, descriptor: string): number | undefined {
    if (descriptor.startsWith("(")) return this.type.declaredMethod(name, descriptor)?.info.accessFlags;
    return this.type.declaredField(name, descriptor)?.info.accessFlags;
  }
}

function hierarchyOf(current: JavaClass, onLoad?: (name: string, type: JavaClass) => void): Hierarchy {
  const views = new Map<JavaClass, TypeView>();
  const viewOf = (type: JavaClass): TypeView => {
    if (!views.has(type)) views.set(type, new TypeView(type, viewOf));
    return views.get(type)!;
  };
  return {
    current: viewOf(current),
    libraryVersion: current.area.services.maxMajorVersion,
    *load(name) {
      if (name === current.file.name) return viewOf(current);
      const type = yield* loadClass(current.area, current.loader, name);
      onLoad?.(name, type);
      return viewOf(type);
    },
  };
}
