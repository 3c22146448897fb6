// CodeMirror, with a margin for breakpoints, `javac`'s errors, and the line that is about to run.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { java } from "@codemirror/lang-java";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  gutter,
  GutterMarker,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { SourceFile } from "../project.js";
import { text } from "./language.js";
import { reveal, SCROLL_MARGIN } from "./reveal.js";
import type { Diagnostic } from "../tools.js";

const BREAKPOINT = new (class extends GutterMarker {
  override toDOM(): Node {
    return Object.assign(document.createElement("span"), {
      className: "breakpoint",
      textContent: "●",
      title: text.breakpoint,
    });
  }
})();

const setBreakpoints = StateEffect.define<readonly number[]>();
const setCurrentLine = StateEffect.define<number>();

const startsOf = (doc: Text, lines: readonly number[]) =>
  lines.filter((line) => line >= 1 && line <= doc.lines).map((line) => doc.line(line).from);

/** They move with their lines as the text is edited. */
const breakpoints = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(markers, { changes, effects, newDoc }) {
    const lines = effects.find((effect) => effect.is(setBreakpoints))?.value as readonly number[] | undefined;
    return lines
      ? RangeSet.of(
          startsOf(newDoc, lines).map((at) => BREAKPOINT.range(at)),
          true,
        )
      : markers.map(changes);
  },
});

const currentLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { docChanged, effects, newDoc }) {
    const line = effects.find((effect) => effect.is(setCurrentLine))?.value as number | undefined;
    const mark = Decoration.line({ class: "current-line", attributes: { "aria-current": "step" } });
    return line === undefined
      ? docChanged
        ? Decoration.none
        : marks
      : Decoration.set(startsOf(newDoc, [line]).map((at) => mark.range(at)));
  },
  provide: (field) => EditorView.decorations.from(field),
});

const scrollingTo = (doc: Text, line: number) =>
  startsOf(doc, [line]).map((at) => EditorView.scrollIntoView(at, { yMargin: SCROLL_MARGIN }));

/** Only the cursor, which is known by its margin, may scroll the page too. */
const scrollsEditorAlone = EditorView.scrollHandler.of((view, { head }, { yMargin }) => {
  if (yMargin !== SCROLL_MARGIN) return false;
  const { top, height } = view.lineBlockAt(head);
  reveal(view.scrollDOM, { top: view.documentTop + top, height });
  return true;
});

const HIGHLIGHTS = HighlightStyle.define([
  { tag: [tags.keyword, tags.modifier], class: "keyword" },
  { tag: [tags.string, tags.character, tags.number, tags.bool, tags.null], class: "literal" },
  { tag: tags.comment, class: "comment" },
]);

function breakpointLines({ state }: EditorView): number[] {
  const lines = new Set<number>();
  state.field(breakpoints).between(0, state.doc.length, (at) => void lines.add(state.doc.lineAt(at).number));
  return [...lines];
}

export class Editor {
  private readonly view: EditorView;
  /** Each file keeps its own history of edits. */
  private readonly states = new Map<string, EditorState>();
  private shown = { key: "", name: "", line: 0, diagnostics: null as readonly Diagnostic[] | null };

  constructor(
    parent: HTMLElement,
    private readonly onChange: (name: string, change: Partial<SourceFile>) => void,
  ) {
    const view = (this.view = new EditorView({ parent }));
    const follow = () => view.hasFocus || view.dispatch({ effects: scrollingTo(view.state.doc, this.shown.line) });
    new ResizeObserver(follow).observe(parent);
  }

  /** `line` is 0 if none of this file is about to run. */
  show(workspace: string, file: SourceFile, diagnostics: readonly Diagnostic[], line: number, scrolls: boolean): void {
    const { view } = this;
    const key = `${workspace}/${file.name}`;
    if (key !== this.shown.key || view.state.doc.toString() !== file.text) {
      this.states.set(this.shown.key, view.state);
      const kept = this.states.get(key);
      view.setState(
        kept?.doc.toString() === file.text
          ? kept
          : EditorState.create({ doc: file.text, extensions: this.extensions(file.name) }),
      );
      this.shown = { key, name: file.name, line: -1, diagnostics: null };
    }
    const { doc } = view.state;
    if (String(breakpointLines(view)) !== String(file.breakpoints))
      view.dispatch({ effects: setBreakpoints.of(file.breakpoints) });
    if (view.contentDOM.ariaLabel !== text.sourceOf(file.name)) view.dispatch({});
    if (line !== this.shown.line)
      view.dispatch({ effects: [setCurrentLine.of(line), ...scrollingTo(doc, scrolls ? line : 0)] });
    if (diagnostics !== this.shown.diagnostics) {
      const own = diagnostics.filter((each) => each.file === file.name && each.line <= doc.lines);
      const marks = own.map(({ line, column, severity, message }) => {
        const { from, to } = doc.line(line);
        const at = Math.max(from, Math.min(from + column, to - 1));
        return { from: at, to: view.state.wordAt(at)?.to ?? Math.min(at + 1, to), severity, message };
      });
      view.dispatch(setDiagnostics(view.state, marks));
    }
    this.shown = { ...this.shown, line, diagnostics };
  }

  focus(): void {
    this.view.focus();
  }

  private toggleBreakpoint(position: number): boolean {
    const { number } = this.view.state.doc.lineAt(position);
    const lines = breakpointLines(this.view);
    const toggled = lines.includes(number) ? lines.filter((line) => line !== number) : [...lines, number];
    this.onChange(this.shown.name, { breakpoints: toggled.sort((one, other) => one - other) });
    return true;
  }

  private extensions(name: string): Extension {
    const domEventHandlers = { mousedown: (_: EditorView, { from }: { from: number }) => this.toggleBreakpoint(from) };
    return [
      breakpoints,
      currentLine,
      scrollsEditorAlone,
      gutter({
        class: "breakpoints",
        markers: ({ state }) => state.field(breakpoints),
        initialSpacer: () => BREAKPOINT,
        domEventHandlers,
      }),
      lineNumbers({ domEventHandlers }),
      history(),
      EditorView.lineWrapping,
      java(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(HIGHLIGHTS),
      keymap.of([
        { key: "F9", run: ({ state }) => this.toggleBreakpoint(state.selection.main.head) },
        indentWithTab,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of(() => ({ "aria-label": text.sourceOf(name), tabindex: "0" })),
      EditorView.updateListener.of(({ docChanged, view }) => {
        // Showing the change dispatches to the view, which must have ended this update.
        if (docChanged)
          queueMicrotask(() =>
            this.onChange(name, { text: view.state.doc.toString(), breakpoints: breakpointLines(view) }),
          );
      }),
    ];
  }
}
