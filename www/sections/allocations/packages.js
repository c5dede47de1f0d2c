// From packages down to their categories, and from those to their stacks.

/** @import { Session } from "../../app/session.js" */
/** @import { Column } from "../../widgets/columns.js" */
/** @import { Allocations, Category, Package, Site } from "../../engine/allocations.js" */

import { card, cardHeading } from "../../ui/card.js";
import { button, el, fill } from "../../ui/dom.js";
import { createTable } from "../../widgets/table.js";
import { amountColumns } from "./measures.js";
import { createStackTable, stackColumn, stackView } from "./stack.js";

/**
 * @param {Session} session
 * @param {Allocations} allocations
 * @param {string} name
 */
export function createSiteTable(session, allocations, name) {
  /** @type {Column<Site>[]} */
  const columns = [
    stackColumn("Stack", (site) => site.stack),
    { title: "Tag", value: (site) => site.tag },
    ...amountColumns(allocations),
  ];
  return createStackTable(session, {
    name,
    columns,
    stacks: (site) => stackView("Allocated by", site.stack),
  });
}

/**
 * @param {Session} session
 * @param {Allocations} allocations
 */
export function createPackages(session, allocations) {
  const trail = el("nav", { class: "trail", "aria-label": "Package and category" });
  const body = el("div", { class: "stack-table" });
  /** @type {(title: string) => Column<Package | Category>[]} */
  const columns = (title) => [{ title, value: (group) => group.name }, ...amountColumns(allocations)];
  const packages = createTable(session, {
    name: "Packages",
    columns: /** @type {Column<Package>[]} */ (columns("Package")),
    onSelect: (chosen) => go(chosen),
  });
  const categories = createTable(session, {
    name: "Categories",
    columns: /** @type {Column<Category>[]} */ (columns("Category")),
    empty: "This report does not list the categories of this package",
    onSelect: (category) => go(opened, category),
  });
  const sites = createSiteTable(session, allocations, "Stacks");
  /** @type {Package | undefined} */
  let opened;

  /**
   * @param {Package} [chosen]
   * @param {Category} [category]
   */
  function show(chosen, category) {
    opened = chosen;
    /** @type {(name: string, action: () => void) => HTMLElement} */
    const step = (name, action) => button(name, action, { class: "quiet ellipsis", title: name });
    fill(
      trail,
      step("All packages", () => go()),
      chosen && ["›", step(chosen.name, () => go(chosen))],
      category && ["›", step(category.name, () => go(chosen, category))],
    );
    trail.lastElementChild?.setAttribute("aria-current", "true");
    categories.show(chosen?.categories ?? []);
    sites.show(category?.sites ?? []);
    fill(body, (category ? sites : chosen ? categories : packages).element);
  }

  /** The row or button that had the focus is gone afterwards. @type {typeof show} */
  function go(chosen, category) {
    show(chosen, category);
    [...trail.querySelectorAll("button")].at(-1)?.focus({ preventScroll: true });
  }

  packages.show(allocations.packages ?? []);
  show();
  const explanation =
    "A package is a namespace; a category is a tag, or else a caller. Click one for its largest parts.";
  return card(cardHeading({ title: "Packages, categories and stacks", explanation }), trail, body);
}
