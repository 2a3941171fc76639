// Shows times on the reader's own clock. Without scripts, a page gives them in the campaign's zone.

function showLocalTimes() {
  const style = { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit", timeZoneName: "short" };
  for (const time of document.querySelectorAll("time[data-local]")) {
    time.title ||= time.textContent;
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, style);
  }
  for (const box of document.querySelectorAll("input[data-own-zone]")) {
    box.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
}

onPage(showLocalTimes);
