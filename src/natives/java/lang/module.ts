import type { ClassLoader } from "../../../classes/class-loader.js";
import { ALL_MODULES, ALL_UNNAMED_MODULES, type JavaModule, type JavaPackage } from "../../../classes/modules.js";
import type { Handle } from "../../../classes/objects/handle.js";
import { externalName } from "../../../classfile/descriptors.js";
import { javaLang } from "../../../control/java-error.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";

/** The library keeps the module graph, and repeats each change here so that the VM can check access (JVMS §5.4.4). */
export const moduleNatives = nativesOf("java/lang/Module", {
  "static defineModule0(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V"(
    env,
    object,
    isOpen,
    version,
    location,
    packages,
  ) {
    const name = object.getObject("name").text;
    const packageNames = packages.isNull ? [] : packages.elements.map(packageNameOf);
    const loader = env.area.loaderOf(object.getObject("loader"));
    if (env.area.modules.isDefined(loader, name))
      throw javaLang(
        name === "java.base" ? "InternalError" : "IllegalStateException",
        `Module ${name} is already defined`,
      );
    checkDefinition(loader, name, packageNames);
    const module = env.area.modules.define(object, name, packageNames);
    module.isOpen = isOpen;
    module.version = version.textOrNull;
    module.location = location.textOrNull;
  },

  /** A null target stands for every unnamed module. */
  "static addReads0(Ljava/lang/Module;Ljava/lang/Module;)V"(env, from, to) {
    if (to.isNull) moduleOf(env, from).readsAllUnnamed = true;
    else include(moduleOf(env, from).reads, moduleOf(env, to).id);
  },

  "static addExports0(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V"(env, from, name, to) {
    include(packageOf(env, from, name)?.exportedTo, moduleOf(env, to).id);
  },

  "static addExportsToAll0(Ljava/lang/Module;Ljava/lang/String;)V"(env, from, name) {
    include(packageOf(env, from, name)?.exportedTo, ALL_MODULES);
  },

  "static addExportsToAllUnnamed0(Ljava/lang/Module;Ljava/lang/String;)V"(env, from, name) {
    include(packageOf(env, from, name)?.exportedTo, ALL_UNNAMED_MODULES);
  },
});

/** JVMS §5.3.6: within one loader, a package belongs to one module. */
function checkDefinition(loader: ClassLoader, name: string, packageNames: readonly string[]): void {
  const unnamedPackages = new Set<string>();
  // Classes that the bootstrap loader defined before any module are those of `java.base`.
  if (!loader.isBootstrap) {
    for (const type of loader.classes.values()) if (type.loader === loader) unnamedPackages.add(type.packageName);
  }
  for (const packageName of packageNames) {
    if (!loader.isPrivileged && `${packageName}/`.startsWith("java/")) {
      const prohibited = `tried to define prohibited package name: ${externalName(packageName)}`;
      throw javaLang("IllegalArgumentException", `Class loader (instance of): ${loader.description} ${prohibited}`);
    }
    const owner = loader.packages.get(packageName)?.module;
    if (!owner && !unnamedPackages.has(packageName)) continue;
    const place = owner ? `another module, ${owner.name},` : "the unnamed module";
    const message = `Package ${packageName} for module ${name} is already in ${place} defined to the class loader`;
    throw javaLang("IllegalStateException", message);
  }
}

function include(ids: number[] | undefined, id: number): void {
  if (!ids?.includes(id)) ids?.push(id);
}

function moduleOf(env: NativeEnv, object: Handle): JavaModule {
  const module = env.area.modules.fromObject(object);
  if (!module) throw javaLang("IllegalArgumentException", "module cannot be found");
  return module;
}

/** Null in an unnamed or open module, which exports everything already. */
function packageOf(env: NativeEnv, moduleObject: Handle, name: Handle): JavaPackage | null {
  const module = moduleOf(env, moduleObject);
  if (module.name === null || module.isOpen) return null;
  const packageName = packageNameOf(name);
  const found = module.loader.packages.get(packageName);
  if (found?.module === module) return found;
  throw javaLang("IllegalArgumentException", `Package ${packageName} not found in from_module ${module.name}`);
}

function packageNameOf(name: Handle): string {
  return name.text.replaceAll(".", "/");
}
