//! The page in headless Chromium: `$CHROMIUM`, or `chromium` in `$PATH`.

use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::sandbox::{AWKWARD_NAME, Sandbox, run};

/// Loads `PAGE` in a frame of `WIDTH` pixels, and replaces itself with what it finds there.
const PROBE: &str = r##"<!DOCTYPE html><meta charset="utf-8"><body><script>
const frame = document.createElement("iframe");
Object.assign(frame, { width: WIDTH, height: 800, srcdoc: PAGE });
frame.onload = () => {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const style = element => frame.contentWindow.getComputedStyle(element);
  const sticksOut = text => {
    const inner = text.getBoundingClientRect(), outer = text.closest("svg").getBoundingClientRect();
    return inner.left < outer.left - 1 || inner.right > outer.right + 1;
  };
  document.body.textContent = JSON.stringify({
    scrollsSideways: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    cutCells: all("th, td").filter(cell =>
      cell.getBoundingClientRect().right > cell.closest(".card").getBoundingClientRect().right ||
      cell.scrollWidth > cell.clientWidth + 1).map(cell => cell.textContent),
    loads: all("script, img, link, [src]").length,
    brokenLinks: all("a").filter(link => !page.querySelector(link.getAttribute("href"))).length,
    charts: all("section").map(section =>
      [...section.querySelectorAll(".chart")].filter(chart => chart.checkVisibility()).length),
    clippedLabels: all(".chart text").filter(sticksOut).map(text => text.textContent),
    workload: page.querySelector("td[data-heading=Workload]").textContent,
    speedup: page.querySelector(".tile b").textContent,
    regressions: all('#regressions circle[fill="#DC2626"]').length,
    ink: style(page.querySelector('text[fill="#1C2430"]')).fill,
    headline: new DOMParser().parseFromString(HEADLINE, "image/svg+xml").querySelector("parsererror") ? "broken" : "valid",
  });
};
document.body.append(frame);
</script>"##;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --dump-dom";

const LIGHT_INK: &str = "rgb(28, 36, 48)";
const DARK_INK: &str = "rgb(230, 235, 241)";

fn with_real_inputs(mut run: Value) -> Value {
    let race = run["jobs"][0].clone();
    let [mut real, mut shaders] = [race.clone(), race.clone()];
    (real["group"], real["job"]) = (json!("real"), json!("canonicalize + cse"));
    real["check"] = json!("same kernels, loops and arithmetic");
    (shaders["group"], shaders["job"]) = (json!("shaders"), json!("optimize -O"));
    (shaders["tessir"]["instructions"], shaders["peer"]["instructions"]) = (json!(400), json!(500));
    let [tessir, iree] = ["tessir", "peer"].map(|side| &race[side]["nanoseconds"]);
    run["programs"] = json!([{
        "name": AWKWARD_NAME, "summary": AWKWARD_NAME, "measured_on": AWKWARD_NAME,
        "compile": {"tessir": tessir, "iree": iree}, "run": {"tessir": iree, "iree": tessir},
    }]);
    run["missing"] = json!([{"what": AWKWARD_NAME, "remedy": AWKWARD_NAME}]);
    run["jobs"] = json!([real, shaders, race]);
    run
}

fn probe(sandbox: &Sandbox, width: u32, is_dark: bool) -> Value {
    let literal = |name| json!(sandbox.output(name)).to_string().replace('<', r"\u003c");
    let probe =
        PROBE.replace("WIDTH", &width.to_string()).replace("HEADLINE", &literal("speedup.svg"));
    sandbox.write("probe.html", probe.replacen("PAGE", &literal("index.html"), 1));

    let mut chromium = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(FLAGS.split_whitespace());
    chromium.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    chromium.arg(format!("--blink-settings=preferredColorScheme={}", u8::from(!is_dark)));
    // Chromium refuses to start its sandbox as root.
    let is_root = fs::metadata(sandbox.path("probe.html")).unwrap().uid() == 0;
    chromium.args(is_root.then_some("--no-sandbox"));
    let output = chromium.arg(sandbox.path("probe.html")).output().expect("Chromium is installed");

    let dom = String::from_utf8(output.stdout).unwrap();
    let body = dom.split_once("<body>").and_then(|(_, rest)| rest.split_once("</body>"));
    let (body, _) = body.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(&body.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
        .unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_fits_a_desk_and_a_phone_in_light_and_dark() {
    let sandbox = Sandbox::new();
    sandbox.add_run(1, 1e6, 0.02);
    sandbox.write("benches/history/2.json", with_real_inputs(run(2, 2e6, 0.02)));
    sandbox.run("render", 0);
    for (width, is_dark, ink) in
        [(1280, false, LIGHT_INK), (1020, false, LIGHT_INK), (360, true, DARK_INK)]
    {
        let expected = json!({
            "scrollsSideways": false,
            "cutCells": [],
            "loads": 0,
            "brokenLinks": 0,
            "charts": [2, 2, 2, 2, 1, 1, 1, 3],
            "clippedLabels": [],
            "workload": AWKWARD_NAME,
            "speedup": "20.0×",
            "regressions": 2,
            "ink": ink,
            "headline": "valid",
        });
        assert_eq!(probe(&sandbox, width, is_dark), expected, "at {width} pixels");
    }
}
