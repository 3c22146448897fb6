export const SCROLL_MARGIN = 44;

/** Scrolls a region, and never the page, until a box of the window lies in it. */
export function reveal(region: Element, { top, height }: { top: number; height: number }): void {
  const outer = region.getBoundingClientRect();
  const margin = Math.max(0, Math.min(SCROLL_MARGIN, (outer.height - height) / 2));
  region.scrollTop += Math.min(top - outer.top - margin, Math.max(0, top + height - outer.bottom + margin));
}
