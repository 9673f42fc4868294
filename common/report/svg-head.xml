<style>
:root { color-scheme: light dark; --page: #fff; --ink: #222; background: var(--page) }
@media (prefers-color-scheme: dark) { :root { --page: #0e1116; --ink: #e2e8ef } }
#page { fill: #fff; fill: var(--page) }
text, div, input, button { font: 12px sans-serif; color: var(--ink) }
text { fill: #222; fill: var(--ink); pointer-events: none }
#graph text { font: 11px monospace; fill: #222 }
#heading { font-size: 16px; font-weight: bold }
#graph svg { cursor: pointer }
#graph rect { stroke: #fff; stroke: var(--page) }
#graph svg:hover rect { stroke: var(--ink); stroke-width: 2 }
.t0 { fill: #f4a582 } .t1 { fill: #f7b267 } .t2 { fill: #f9c784 } .t3 { fill: #f79d65 }
.t4 { fill: #fbd87f } .t5 { fill: #f6bd60 } .t6 { fill: #f5a3a0 } .t7 { fill: #f4c095 }
.t8 { fill: #f2cc8f } .t9 { fill: #ffb997 } .several { fill: #ddd }
.found { fill: #6cb8f4 } .hides { fill: #c4e1f9 }
#controls { display: none; align-items: center; gap: 8px; padding: 2px; white-space: nowrap }
#search { flex: 0 1 280px; min-width: 0 }
</style>
<rect id='page' width='100%' height='100%'/>
<text id='details' x='1%' y='76'/>
<foreignObject x='1%' y='32' width='98%' height='28'>
<div xmlns='http://www.w3.org/1999/xhtml' id='controls'>
<input id='search' placeholder='Search text or /regex/ (Enter: next match)'/>
<button id='reset'>Reset zoom</button><span id='matches'/></div>
</foreignObject>
