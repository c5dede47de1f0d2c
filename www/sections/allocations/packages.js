// From packages down to their categories, and from those to their stacks.

/** @import { Session } from "../../app/session.js" */
/** @import { PackageReport } from "../../engine/types.js" */

import { card, cardHeading } from "../../ui/card.js";
import { button, el, fill } from "../../ui/dom.js";
import { createTable } from "../../widgets/table.js";
import { createStackTable } from "./stack.js";

/**
 * @param {Session} session
 * @param {PackageReport[]} packages
 */
export function createPackages(session, packages) {
  const trail = el("nav", { class: "trail", "aria-label": "Package and category" });
  const body = el("div", { class: "stack-table" });

  /** @param {number[]} path nothing, a package, or a package and one of its categories */
  function tableAt(path) {
    const [[chosen, category], follows] = [path, false];
    const onSelect = (/** @type {number} */ key) => go([...path, key]);
    if (path.length === 0)
      return createTable(session, { name: "Packages", spec: { report: "packages" }, follows, onSelect });
    if (path.length === 2)
      return createStackTable(session, {
        name: "Stacks",
        spec: { sites: { package: chosen, category } },
        follows,
      });
    const empty = "This report does not list the categories of this package";
    return createTable(session, {
      name: "Categories",
      spec: { categories: { package: chosen } },
      empty,
      follows,
      onSelect,
    });
  }

  /** @param {number[]} path */
  async function show(path) {
    const [table, chosen] = [tableAt(path), packages[path[0]]];
    await table.show();
    const names = ["All packages", chosen?.name, chosen?.categories?.[path[1]]?.name].slice(
      0,
      path.length + 1,
    );
    fill(
      trail,
      names.map((name, depth) => [
        depth > 0 && "›",
        button(name, () => go(path.slice(0, depth)), { class: "quiet ellipsis", title: name }),
      ]),
    );
    trail.lastElementChild?.setAttribute("aria-current", "true");
    fill(body, table.element);
  }

  /** The row or button that had the focus is gone afterwards. @param {number[]} path */
  async function go(path) {
    await show(path);
    [...trail.querySelectorAll("button")].at(-1)?.focus({ preventScroll: true });
  }

  session.on("figures", () => body.childElementCount === 0 && show([]));
  const explanation =
    "A package is a namespace; a category is a tag, or else a caller. Click one for its largest parts.";
  return card(cardHeading({ title: "Packages, categories and stacks", explanation }), trail, body);
}
