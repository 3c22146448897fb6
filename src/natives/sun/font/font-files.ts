// Which font files there are, and which of them the logical fonts use. It stands in for fontconfig.
import { hasType, S_IFDIR } from "../../../host/file-system.js";
import { orElse } from "../../../host/host-error.js";
import type { NativeEnv } from "../../env.js";
import { graphicsPath } from "../../graphics/graphics-folder.js";

const BOLD = 1;
const ITALIC = 2;
/** A composite font has 255 slots, and the library may add some of its own. */
const MAX_FALLBACKS = 200;

export interface FontFile {
  readonly file: string;
  /** Null where they are not known without opening the file. */
  readonly family: string | null;
  readonly fullName: string | null;
}

/** By the number of its style in `Font`. */
function facesOf(family: string, slanted: string): FontFile[] {
  return [[], ["Bold"], [slanted], ["Bold", slanted]].map((words) => ({
    file: `${family.replaceAll(" ", "")}${words.length > 0 ? "-" : ""}${words.join("")}.ttf`,
    family,
    fullName: [family, ...words].join(" "),
  }));
}

/** By fontconfig's generic names. Dalgona ships these files, which most Linux systems would choose too. */
export const logicalFamilies = (): Record<string, FontFile[]> => ({
  sans: facesOf("DejaVu Sans", "Oblique"),
  serif: facesOf("DejaVu Serif", "Italic"),
  monospace: facesOf("DejaVu Sans Mono", "Oblique"),
});

const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);
const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/"));

export class FontFiles {
  private readonly paths: string[] = [];
  private readonly families = logicalFamilies();

  constructor(private readonly env: NativeEnv) {
    const variables = env.host.system.environment();
    const home = variables.get("HOME") ?? env.host.system.user().home ?? "";
    const data = variables.get("XDG_DATA_HOME") ?? `${home}/.local/share`;
    const linux = ["/usr/share/fonts", "/usr/local/share/fonts", `${data}/fonts`, `${home}/.fonts`];
    const seen = new Set<string>();
    for (const folder of [...linux, "/System/Library/Fonts", "/Library/Fonts", `${home}/Library/Fonts`])
      this.search(folder, seen);
    // A family that the system has is used as it is there, so that text measures as it does on its other JVMs.
    for (const faces of Object.values(this.families))
      if (!this.find(faces[0])) this.paths.push(...faces.map(({ file }) => graphicsPath(env, `fonts/${file}`)));
  }

  get folders(): string[] {
    return [...new Set(this.paths.map(folderOf))];
  }

  /** The face for a logical font, and then those to try for the characters that it lacks. */
  facesFor(generic: string, style: number): FontFile[] {
    const chosen = [generic, ...Object.keys(this.families)].flatMap((name) =>
      [style, style & BOLD, style & ITALIC, 0]
        .flatMap((each) => this.find(this.families[name][each]) ?? [])
        .slice(0, 1),
    );
    const isStyled = (path: string) =>
      /bold|italic|oblique|light|thin|black|medium|condensed|narrow/i.test(nameOf(path));
    const others = this.paths.filter((path) => !isStyled(path) && !/\.pf[ab]$/i.test(path));
    const faces = [...chosen, ...others.map((file) => ({ file, family: null, fullName: null }))];
    return faces.filter(({ file }, i) => faces.findIndex((other) => other.file === file) === i).slice(0, MAX_FALLBACKS);
  }

  private find(face: FontFile): FontFile | undefined {
    const file = this.paths.find((path) => nameOf(path) === face.file);
    return file === undefined ? undefined : { ...face, file };
  }

  /** `seen` holds real paths, since links may make a cycle. */
  private search(folder: string, seen: Set<string>): void {
    const { files } = this.env.host;
    const real = orElse(() => (hasType(files.status(folder, true), S_IFDIR) ? files.realPath(folder) : null), null);
    if (real === null || seen.has(real)) return;
    seen.add(real);
    for (const name of orElse(() => files.list(folder), []).sort()) {
      if (/\.(ttf|ttc|otf|pfa|pfb)$/i.test(name)) this.paths.push(`${folder}/${name}`);
      else this.search(`${folder}/${name}`, seen);
    }
  }
}
