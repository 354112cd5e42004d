// The list of calls. Whatever an agent wrote reaches the page as textContent only.
const pageSize = 100;
const [source, search, answer, list, count, more] =
  ["calls", "search", "answer", "list", "count", "more"].map((id) => document.getElementById(id));

const calls = source.textContent.split("\n").filter(Boolean).map((line) => JSON.parse(line));
calls.reverse().sort((a, b) => b[0] - a[0]);
source.remove();
let searchable; // made at the first search
let matches = calls;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function localTime(seconds) {
  return seconds ? new Date(seconds * 1000).toLocaleString("sv-SE") : ""; // Swedish dates are ISO 8601
}

function row([seconds, kind, host, tool, call, step, category, reason, flip, folder]) {
  const name = answer.querySelector(`[value="${kind}"]`).textContent;
  const origin = element("div", "", element("p", "faint", localTime(seconds)), element("p", "faint", host));
  origin.title = folder;
  return element("div", "call", origin,
    element("div", "", element("p", `answer c${kind}`, name), element("p", "faint", [step, category, flip].filter(Boolean).join(", "))),
    element("div", "", element("code", "", element("span", "faint", tool), " ", call), element("p", "faint", reason)));
}

function showMore() {
  const shown = list.childElementCount;
  list.append(...matches.slice(shown, shown + pageSize).map(row));
  more.hidden = list.childElementCount >= matches.length;
  count.textContent = `${matches.length.toLocaleString("en")} of ${calls.length.toLocaleString("en")}, newest first`;
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length > 0) {
    searchable ??= calls.map((call) => call.slice(2).join("\n").toLowerCase());
  }
  matches = calls.filter((call, i) =>
    (answer.value === "" || call[1] === Number(answer.value)) && words.every((word) => searchable[i].includes(word)));
  list.replaceChildren();
  showMore();
}

search.addEventListener("input", filter);
answer.addEventListener("change", filter);
more.addEventListener("click", showMore);
filter();
