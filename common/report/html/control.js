// Adds sorting, filtering and keys to prof's reports of coverage and of heat. The pages can be read without it.
"use strict";

const ROWS_PER_BLOCK = 100;
const UNFOLDED_ROWS = 300; // a longer index starts with its directories folded
const OVERVIEW_STEPS = 400;
const NEARBY_LINES = 10; // missed lines that are further apart are different stops for the keys

// What each key does. The parts of the page add their own.
const keys = new Map();
const collator = new Intl.Collator(undefined, { numeric: true });

// The figure that a cell is sorted by: a number, or the share that a fraction stands for.
function figureOf(cell) {
	const text = (cell.querySelector("small") ?? cell).textContent;
	const [covered, total = 1] = text.replaceAll(",", "").split("/").map(Number);
	return covered / total;
}

// The filter ignores case, and which way the slashes lean.
const plainPath = (text) => text.toLowerCase().replaceAll("\\", "/");

// Makes a test of a file's path from a word of the filter. All paths start with the root, so a word
// that is found only there matches nothing, unless it is how the whole path starts.
function matcherOf(word, root) {
	if (/[*?]/.test(word)) {
		const source = word.replace(/[$()+.[\]^{|}]/g, "\\$&").replaceAll("?", ".").replace(/\*+/g, ".*");
		const pattern = new RegExp(`(^|/)${source}$`);
		return (path) => pattern.test(word.includes("/") ? path : path.slice(root.length));
	}
	// The report may know only the end of an absolute path.
	const isAbsolute = /^(.:)?\//.test(word);
	return (path) => path.includes(word, root.length - word.length + 1) || path.startsWith(word)
		|| (isAbsolute && word.endsWith(`/${path}`));
}

// A table whose rows form a tree. Those of a table of functions all have the same depth.
class Table {
	constructor(element) {
		this.element = element;
		this.root = { path: "", children: [], isOpen: true };
		this.nodes = new Map();
		this.matchers = [];
		this.isFlat = false;
		this.order = null;
		this.onSort = () => this.draw();
		const parents = [this.root];
		for (const row of element.querySelectorAll("tbody > tr")) {
			const depth = Number(row.dataset.depth ?? 0);
			const parent = parents[depth];
			const path = parent.path + row.cells[0].textContent;
			const fullPath = plainPath((element.dataset.root ?? "") + path);
			const node = { row, parent, path, fullPath, figures: [] };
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
		const firstSign = "falling" in heading.dataset ? -1 : 1;
		this.order = { column, sign: this.order?.column === column ? -this.order.sign : firstSign };
		this.onSort();
	}

	sorted(nodes) {
		if (!this.order)
			return nodes;
		const { column, sign } = this.order;
		const figure = (node) => (node.figures[column] ??= figureOf(node.row.cells[column]));
		// A cell with nothing to cover has no figure, and goes last either way.
		return [...nodes].sort(column === 0
			? (a, b) => sign * collator.compare(a.path, b.path)
			: (a, b) => isNaN(figure(a)) - isNaN(figure(b)) || sign * (figure(a) - figure(b)) || 0);
	}

	// Appends the nodes to show of a directory. A filter looks into folded directories too.
	collect(directory, shown) {
		for (const node of this.sorted(directory.children)) {
			if (!node.children) {
				if (this.matchers.every((matches) => matches(node.fullPath)))
					shown.push(node);
				continue;
			}
			const length = shown.push(node);
			const isOpen = node.isOpen || this.isFlat || this.matchers.length > 0;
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
		for (const heading of this.element.tHead.rows[0].cells)
			heading.removeAttribute("aria-sort");
		this.element.tHead.rows[0].cells[this.order?.column]
			?.setAttribute("aria-sort", this.order.sign > 0 ? "ascending" : "descending");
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

function makeFoldable(directory, update) {
	const cell = directory.row.cells[0];
	directory.toggle = document.createElement("button");
	directory.toggle.setAttribute("aria-label", `Contents of ${directory.path}`);
	cell.prepend(directory.toggle);
	cell.onclick = (event) => {
		if (event.target.closest("a"))
			return;
		directory.isOpen = !directory.isOpen;
		update();
		directory.toggle.focus({ preventScroll: true });
	};
}

// The tab remembers how the reader left each index. A browser may forbid that, and then throws.
function remember(view) {
	try {
		sessionStorage.setItem(location.pathname, JSON.stringify(view));
	} catch {}
}

function recall() {
	try {
		return JSON.parse(sessionStorage.getItem(location.pathname));
	} catch {
		return null;
	}
}

function setUpIndex(element) {
	const table = new Table(element);
	const tools = document.querySelector(".tools");
	const [filter, byDirectory] = tools.querySelectorAll("input");
	const directories = [...table.nodes.values()].filter((node) => node.children);
	const countFiles = (nodes) => nodes.filter((node) => !node.children).length.toLocaleString("en");
	const total = countFiles([...table.nodes.values()]);
	// A new report in the same place may have other rows and columns.
	const shape = `${table.nodes.size} ${element.tHead.textContent}`;
	const saved = recall();

	function update() {
		table.matchers = plainPath(filter.value).split(" ").filter(Boolean)
			.map((word) => matcherOf(word.replace(/^\.\//, ""), plainPath(element.dataset.root)));
		table.isFlat = !byDirectory.checked;
		const found = countFiles(table.draw());
		tools.querySelector("output").value = table.matchers.length ? `${found} of ${total} files` : "";
	}

	// A file's page links to the row of its directory, which may be folded or filtered away.
	function revealTarget() {
		const target = directories.find((node) => `#${node.row.id}` === location.hash);
		if (!target)
			return;
		for (let node = target; node; node = node.parent)
			node.isOpen = true;
		filter.value = "";
		byDirectory.checked = true;
		update();
		target.row.scrollIntoView();
	}

	for (const directory of directories) {
		directory.isOpen = table.nodes.size <= UNFOLDED_ROWS;
		makeFoldable(directory, update);
	}
	// A tree would hide the worst files among the others of their directories.
	table.onSort = () => {
		byDirectory.checked &&= table.order.column === 0;
		update();
	};
	if (element.querySelector(".heat"))
		table.order = { column: 1, sign: -1 };
	tools.hidden = false;
	tools.oninput = update;
	filter.onkeydown = (event) => {
		if (event.key === "Enter")
			element.querySelector("tbody tr:not(.directory) a")?.click();
	};
	keys.set("/", () => filter.select());
	addEventListener("hashchange", revealTarget);
	addEventListener("pagehide", () => remember({
		shape, scrollY, order: table.order, filter: filter.value, byDirectory: byDirectory.checked,
		open: directories.map((directory) => directory.isOpen),
	}));
	if (saved?.shape === shape) {
		table.order = saved.order;
		filter.value = saved.filter;
		byDirectory.checked = saved.byDirectory;
		directories.forEach((directory, i) => (directory.isOpen = saved.open[i]));
	}
	update();
	if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward")
		revealTarget();
	if (saved?.shape === shape && !location.hash)
		scrollTo(0, saved.scrollY);
}

const partialLines = (file) => [...file.querySelectorAll(".listing .partial")];

// Nearby lines that never ran count as one stop if no line that ran comes between them. Nor may a
// line outside the patch, if there is one, since the page does not know whether that ran.
function firstLinesOfGaps(file) {
	const isPatch = file.querySelector("[data-changed]") !== null;
	let reach = -1; // the last row that would continue the latest gap
	return [...file.querySelectorAll(".listing > tbody > tr")].filter((row, index) => {
		const startsGap = row.className === "missed" && index > reach;
		if (row.className === "missed")
			reach = index + NEARBY_LINES;
		else if (row.className || (isPatch && !row.hasAttribute("data-changed")))
			reach = -1;
		return startsGap;
	});
}

// The line or file that was last jumped to or, once that has left the window, the one at its top.
function currentPlace() {
	const target = document.querySelector("section:target, .listing tr:target");
	const top = target?.getBoundingClientRect().top;
	if (top > -1 && top < innerHeight)
		return target;
	return document.elementFromPoint(innerWidth / 2, 80)?.closest(".listing tr[id], section");
}

// Goes to the next or the previous stop of a file, and from its last on to its first. From outside
// any file, such as the index of a single page, it goes to the first file below that has one.
function jump(stopsOf, isForward, file) {
	const here = currentPlace();
	const side = isForward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
	file ??= here?.closest("section") ?? [...document.querySelectorAll("section")]
		.find((other) => other.getBoundingClientRect().bottom > 80 && stopsOf(other).length);
	const stops = file ? stopsOf(file) : [];
	if (!isForward)
		stops.reverse();
	const next = stops.find((stop) => here?.compareDocumentPosition(stop) & side) ?? stops[0];
	if (next)
		location.replace(`#${next.id}`);
}

// Goes through a file's lines from the hottest to the coldest. A step of 0 goes to the hottest.
function jumpByHeat(step, file) {
	const here = currentPlace();
	file ??= here?.closest("section") ?? (index ? null : document.querySelector("section"));
	if (!file)
		return document.querySelector(".ranking a").click();
	const rows = [...file.querySelectorAll(".hot")].map((row) => [figureOf(row.cells[1]), row])
		.sort(([a], [b]) => b - a).map(([, row]) => row);
	const rank = rows.indexOf(here?.matches(":target") ? here : null);
	if (rows.length)
		location.replace(`#${rows.at(step && rank >= 0 ? (rank + step) % rows.length : 0).id}`);
}

function drawOverview(listing) {
	const rows = listing.querySelectorAll(":scope > tbody > tr");
	const strip = document.createElement("div");
	const drawn = new Set();
	rows.forEach((row, index) => {
		const step = Math.floor((index / rows.length) * OVERVIEW_STEPS);
		if (!row.matches(".missed, .partial, .hot") || drawn.has(row.className + step))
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
	if (listings[0].matches(".heat")) {
		keys.set("n", (file) => jumpByHeat(1, file));
		keys.set("p", (file) => jumpByHeat(-1, file));
	} else {
		keys.set("n", (file) => jump(firstLinesOfGaps, true, file));
		keys.set("p", (file) => jump(firstLinesOfGaps, false, file));
		keys.set("b", (file) => jump(partialLines, true, file));
		keys.set("B", (file) => jump(partialLines, false, file));
	}
	for (const button of document.querySelectorAll(".keys button")) {
		button.onclick = () => keys.get(button.dataset.key)(button.closest("section"));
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
for (const functions of document.querySelectorAll(".functions:has(table)"))
	functions.addEventListener("toggle", () => new Table(functions.querySelector("table")), { once: true });
if (document.querySelector(".heat"))
	keys.set("h", (file) => jumpByHeat(0, file));
keys.set("u", () => document.querySelector("[rel=index]")?.click());

addEventListener("keydown", (event) => {
	const isTyping = event.target.matches?.("[type=search]");
	if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !keys.has(event.key))
		return;
	event.preventDefault();
	keys.get(event.key)();
});
