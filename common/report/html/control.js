// Adds sorting, filtering and keys to prof's coverage report. The pages can be read without it.
"use strict";

const ROWS_PER_BLOCK = 100;
const UNFOLDED_ROWS = 300; // a longer index starts with its directories folded
const OVERVIEW_STEPS = 400;

// What each key does. The parts of the page add their own.
const keys = new Map();

// The figure that a cell is sorted by: a number, or the share that a fraction stands for.
function figureOf(cell) {
	const text = (cell.querySelector("small") ?? cell).textContent;
	const [covered, total = 1] = text.replaceAll(",", "").split("/").map(Number);
	return covered / total;
}

// A table whose rows form a tree. Those of a table of functions all have the same depth.
class Table {
	constructor(element) {
		this.element = element;
		this.root = { path: "", children: [], isOpen: true };
		this.nodes = new Map();
		this.words = [];
		this.isFlat = false;
		this.compare = null;
		const parents = [this.root];
		for (const row of element.querySelectorAll("tbody > tr")) {
			const depth = Number(row.dataset.depth ?? 0);
			const parent = parents[depth];
			const path = parent.path + row.cells[0].textContent;
			const node = { row, parent, path, lowerCasePath: path.toLowerCase(), figures: [] };
			if (row.classList.contains("directory")) {
				Object.assign(node, { children: [], isOpen: true });
				parents[depth + 1] = node;
			}
			parent.children.push(node);
			this.nodes.set(row, node);
		}
		for (const heading of element.tHead.rows[0].cells) {
			const button = document.createElement("button");
			button.append(...heading.childNodes);
			button.onclick = () => this.sortBy(heading);
			heading.append(button);
		}
	}

	// The first click puts the worst rows first, and the next click reverses the order.
	sortBy(heading) {
		const column = heading.cellIndex;
		const before = heading.getAttribute("aria-sort");
		const descends = before ? before === "ascending" : heading.textContent === "Missed";
		const sign = descends ? -1 : 1;
		const collator = new Intl.Collator(undefined, { numeric: true });
		const figure = (node) => (node.figures[column] ??= figureOf(node.row.cells[column]));

		for (const other of heading.parentNode.cells)
			other.removeAttribute("aria-sort");
		heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
		// A cell with nothing to cover has no figure, and goes last either way.
		this.compare = column === 0
			? (a, b) => sign * collator.compare(a.path, b.path)
			: (a, b) => isNaN(figure(a)) - isNaN(figure(b)) || sign * (figure(a) - figure(b)) || 0;
		this.draw();
	}

	sorted(nodes) {
		return this.compare ? [...nodes].sort(this.compare) : nodes;
	}

	// Appends the nodes to show of a directory. A filter looks into folded directories too.
	collect(directory, shown) {
		for (const node of this.sorted(directory.children)) {
			if (!node.children) {
				if (this.words.every((word) => node.lowerCasePath.includes(word)))
					shown.push(node);
				continue;
			}
			const length = shown.push(node);
			const isOpen = node.isOpen || this.isFlat || this.words.length > 0;
			node.toggle.setAttribute("aria-expanded", isOpen);
			if (isOpen)
				this.collect(node, shown);
			if (isOpen && shown.length === length)
				shown.pop();
		}
		return shown;
	}

	// Puts the rows that are to be shown into the table, and returns their nodes.
	draw() {
		let shown = this.collect(this.root, []);
		if (this.isFlat) {
			shown = this.sorted(shown.filter((node) => !node.children));
			for (const node of shown)
				node.row.cells[0].dataset.parent = node.parent.path;
		}
		this.element.classList.toggle("flat", this.isFlat);
		for (const block of [...this.element.tBodies])
			block.remove();
		for (let first = 0; first < shown.length; first += ROWS_PER_BLOCK) {
			const rows = shown.slice(first, first + ROWS_PER_BLOCK).map((node) => node.row);
			this.element.createTBody().append(...rows);
		}
		return shown;
	}
}

function makeFoldable(table, directory) {
	const cell = directory.row.cells[0];
	directory.isOpen = table.nodes.size <= UNFOLDED_ROWS;
	directory.toggle = document.createElement("button");
	directory.toggle.setAttribute("aria-label", `Contents of ${directory.path}`);
	cell.prepend(directory.toggle);
	cell.onclick = (event) => {
		if (event.target.closest("a"))
			return;
		directory.isOpen = !directory.isOpen;
		table.draw();
		directory.toggle.focus({ preventScroll: true });
	};
}

function setUpIndex(element) {
	const table = new Table(element);
	const tools = document.querySelector(".tools");
	const [filter, byDirectory] = tools.querySelectorAll("input");
	const countFiles = (nodes) => nodes.filter((node) => !node.children).length.toLocaleString("en");
	const total = countFiles([...table.nodes.values()]);

	function update() {
		table.words = filter.value.toLowerCase().split(" ").filter(Boolean);
		table.isFlat = !byDirectory.checked;
		const found = countFiles(table.draw());
		tools.querySelector("output").value = table.words.length ? `${found} of ${total} files` : "";
	}

	// A file's page links to the row of its directory, which may be folded away.
	function revealTarget() {
		const target = [...table.nodes.values()].find((node) => `#${node.row.id}` === location.hash);
		for (let node = target; node; node = node.parent)
			node.isOpen = true;
		update();
		target?.row.scrollIntoView();
	}

	for (const node of table.nodes.values())
		if (node.children)
			makeFoldable(table, node);
	tools.hidden = false;
	tools.oninput = update;
	filter.onkeydown = (event) => {
		if (event.key === "Enter")
			element.querySelector("tbody tr:not(.directory) a")?.click();
	};
	keys.set("/", () => filter.select());
	addEventListener("hashchange", () => location.hash.startsWith("#D") && revealTarget());
	// On the way back to this page, the browser restores the controls before this event.
	addEventListener("pageshow", () => (filter.value || !byDirectory.checked) && update());
	revealTarget();
}

// Lines that never ran count as one stop if no line that ran comes between them.
function firstLinesOfGaps(lines) {
	const isMissed = (index) => lines[index]?.className === "missed";
	const file = (index) => lines[index].closest("table");
	return lines.filter((_, i) => isMissed(i) && !(isMissed(i - 1) && file(i - 1) === file(i)));
}

// The line that was last jumped to, or else, once that has left the window, the top line in it.
function currentLine() {
	const target = document.querySelector(".listing tr:target");
	const top = target?.getBoundingClientRect().top;
	if (top >= 0 && top < innerHeight)
		return target;
	return document.elementFromPoint(innerWidth / 2, 80)?.closest(".listing tr[id]");
}

// Goes to the next or the previous stop, and from the last on to the first.
function jump(stops, isForward) {
	const here = currentLine();
	const side = isForward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
	const ordered = isForward ? stops : [...stops].reverse();
	const next = ordered.find((stop) => here?.compareDocumentPosition(stop) & side) ?? ordered[0];
	if (next)
		location.replace(`#${next.id}`);
}

function drawOverview(listing) {
	const rows = listing.querySelectorAll(":scope > tbody > tr");
	const strip = document.createElement("div");
	const drawn = new Set();
	rows.forEach((row, index) => {
		const step = Math.floor((index / rows.length) * OVERVIEW_STEPS);
		if (!row.matches(".missed, .partial") || drawn.has(row.className + step))
			return;
		drawn.add(row.className + step);
		const tick = strip.appendChild(document.createElement("a"));
		Object.assign(tick, { className: row.className, href: `#${row.id}`, tabIndex: -1 });
		tick.style.top = `${(100 * step) / OVERVIEW_STEPS}%`;
	});
	strip.className = "overview";
	strip.setAttribute("aria-hidden", "true");
	if (rows.length > ROWS_PER_BLOCK)
		document.body.append(strip);
}

// Without a script, the link leads to a list at the end of the page. This shows it under the line.
function toggleTests(event) {
	const link = event.target.closest(".tests");
	if (!link)
		return;
	event.preventDefault();
	const shown = link.parentNode.querySelector("pre");
	if (shown)
		shown.remove();
	else
		link.parentNode.appendChild(document.createElement("pre")).append(document.querySelector(link.hash).textContent);
}

function setUpListings(listings) {
	const lines = [...document.querySelectorAll(".listing > tbody > tr[class]")];
	const gaps = firstLinesOfGaps(lines);
	const partial = lines.filter((line) => line.className === "partial");

	keys.set("n", () => jump(gaps, true)).set("p", () => jump(gaps, false));
	keys.set("b", () => jump(partial, true)).set("B", () => jump(partial, false));
	for (const button of document.querySelectorAll(".keys button")) {
		button.onclick = keys.get(button.dataset.key);
		button.parentNode.hidden = false;
	}
	// A click on a line's number makes the address a link to it, and leaves the page where it is.
	addEventListener("click", (event) => {
		const link = event.target.closest(".listing th > a");
		if (!link || event.ctrlKey || event.metaKey)
			return;
		const top = scrollY;
		event.preventDefault();
		location.replace(link.hash);
		scrollTo(scrollX, top);
	});
	addEventListener("click", toggleTests);
	if (listings.length === 1)
		drawOverview(listings[0]);
}

const index = document.querySelector(".index");
const listings = document.querySelectorAll(".listing");

if (index)
	setUpIndex(index);
if (listings.length)
	setUpListings(listings);
for (const functions of document.querySelectorAll(".functions"))
	functions.addEventListener("toggle", () => new Table(functions.querySelector("table")), { once: true });
keys.set("u", () => document.querySelector("[rel=index]")?.click());

addEventListener("keydown", (event) => {
	const isTyping = event.target.matches?.("[type=search]");
	if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !keys.has(event.key))
		return;
	event.preventDefault();
	keys.get(event.key)();
});
