'use strict';
const ROW = 18, NARROW = 4, GROUP = 24; // pixels
const $ = id => document.getElementById(id);
const lines = id => $(id).textContent.split('\n').slice(0, -1);
const page = document.documentElement, graph = $('graph'), unit = $('names').dataset.unit;
const names = lines('names').map(line => ({tint: 't' + line[0], text: line.slice(1)}));
const root = {depth: -1, left: 0, total: 0, callees: []}, stack = [root];
const calls = lines('calls').map(line => {
  const [depth, label, own, total] = line.split(' ').map(Number);
  const caller = stack[depth], before = caller.callees.at(-1);
  const left = before ? before.left + before.total : caller.left;
  const call = {name: names[label], depth, own, total, left, caller, callees: []};
  caller.callees.push(stack[depth + 1] = call);
  if (!depth) root.total += total;
  return call;
});
let view = root, matches = [], visited = -1;

const percent = weight => (100 * weight / (root.total || 1)).toFixed(2) + '%';
const amount = weight => `${weight.toLocaleString('en')} ${unit} (${percent(weight)})`;
const describe = box => box.name
  ? `${amount(box.total)}, self ${amount(box.own)}: ${box.name.text}`
  : `${amount(box.total)} in ${box.callees.length} narrow frames`;

function add(parent, tag, attributes, text = '') {
  const element = document.createElementNS(page.namespaceURI, tag);
  for (const key in attributes) element.setAttribute(key, attributes[key]);
  element.textContent = text;
  return parent.appendChild(element);
}

// Narrow callees become groups, which can be zoomed into like calls.
function boxesUnder(parent, scale) {
  const boxes = [];
  let group = null;
  for (const call of parent.callees) {
    if (call.total * scale >= NARROW) {
      boxes.push(call);
      continue;
    }
    const {depth, left, caller} = call;
    if (!group || group.total * scale >= GROUP)
      boxes.push(group = {depth, left, caller, total: 0, callees: []});
    group.callees.push(call);
    group.total += call.total;
    group.hides ||= call.hides;
  }
  return boxes;
}

// Shortens a label to whole characters and an ellipsis, so that the box cuts no letter in two.
const ruler = new OffscreenCanvas(1, 1).getContext('2d');
ruler.font = '11px monospace';
function fit(text, width) {
  if (ruler.measureText(text).width <= width) return text;
  const letters = Array.from(text).slice(0, Math.floor(width / ruler.measureText('m').width));
  while (letters.length && ruler.measureText(letters.join('') + '\u2026').width > width)
    letters.pop();
  return letters.join('') + '\u2026';
}

function drawBox(box, x, width, isOpen) {
  const tint = box.name?.found ? 'found' : box.hides && !isOpen ? 'hides' : box.name?.tint;
  const element = add(graph, 'svg',
    {class: tint ?? 'several', x, y: box.depth * ROW, width, height: ROW});
  add(element, 'title', {}, describe(box));
  add(element, 'rect', {width: '100%', height: '100%'});
  if (width >= GROUP)
    add(element, 'text', {x: 4, y: 13}, fit(box.name?.text ?? '\u2026', width - 8));
  element.onmouseenter = () => $('details').textContent = describe(box);
  element.onclick = () => draw(box == view ? box.caller : box);
}

function draw(target) {
  const width = Math.max(page.clientWidth * graph.width.baseVal.valueInSpecifiedUnits / 100, 200);
  const scale = width / (view = target).total, pending = [];
  let depth = view.depth;
  graph.replaceChildren();
  for (let call = view.name ? view : view.caller; call?.name; call = call.caller)
    drawBox(call, 0, width, true);
  for (let parent = view; parent; parent = pending.pop())
    for (const box of boxesUnder(parent, scale)) {
      if (box.total * scale < 0.5 && !box.hides) continue;
      drawBox(box, (box.left - view.left) * scale, Math.max(box.total * scale, 2), box.name);
      depth = Math.max(depth, box.depth);
      if (box.name) pending.push(box);
    }
  page.setAttribute('height', graph.y.baseVal.value + (depth + 3) * ROW);
  $('details').textContent = view == root ? 'Click a frame to zoom in.' : describe(view);
}

// C++ names are full of the signs of regular expressions, so only text between slashes is one.
function matcher(text) {
  if (!/^\/.+\/$/.test(text)) return name => name.toLowerCase().includes(text.toLowerCase());
  const pattern = new RegExp(text.slice(1, -1), 'i');
  return name => pattern.test(name);
}

function search() {
  const wanted = $('search').value;
  let weight = 0, isWanted = () => false, problem = '';
  try {
    isWanted = matcher(wanted);
  } catch {
    problem = 'Invalid regex';
  }
  for (const name of names) name.found = wanted && isWanted(name.text);
  for (const call of calls) {
    call.inside = call.name.found || call.caller.inside;
    call.hides = false;
    if (call.inside) weight += call.own;
  }
  matches = calls.filter(call => call.name.found).sort((a, b) => b.total - a.total);
  for (let call of matches)
    for (; call.name && !call.hides; call = call.caller) call.hides = true;
  visited = -1;
  $('matches').textContent = problem || wanted && `${matches.length} found, ${percent(weight)}`;
  draw(view);
}

$('controls').style.display = 'flex';
$('search').oninput = search;
$('search').onkeydown = event => {
  if (event.key == 'Enter' && matches.length) draw(matches[++visited % matches.length]);
};
$('reset').onclick = () => draw(root);
window.onkeydown = event => {
  if (event.key == 'Escape') draw(root);
};
window.onresize = () => draw(view);
draw(root);
