//! A random project that uses overrides, releases, a package, translations, skills and restrictions
//! together.
//!
//! Each text has a marker of its own, such as `mk7x`, by which a test can tell where that text has
//! got to.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::support::{Project, Run};

pub const ENVIRONMENTS: [&str; 2] = ["production", "staging"];
const FOLDERS: [&str; 4] = ["", "faq/", "rules/", "hr/"];

pub struct World {
    pub project: Project,
    upstream: Project,
    pub random: Rng,
    names: usize,
    /// What has been done so far, for the message of a test that fails.
    pub story: Vec<String>,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let upstream = Project::with(&[
            ("context/law.md", "Obey the law. mk0x"),
            ("context/safety.md", "Stay safe."),
        ]);
        upstream.commit();
        let settings = format!(
            "formats: [openai]\nnav: [guide.md]\nenvironments: {{staging: {{}}, production: {{releases: true}}}}\npackages: {{co: {{git: '{}'}}}}\n",
            upstream.root().display()
        );
        let project = Project::with(&[
            ("katalog.yaml", &settings),
            (".gitignore", "dist*"),
            (
                "context/hr/.meta.yaml",
                "owner: hr\nvisibility: team\ngrants: [shop]",
            ),
            (
                "skills/pay/SKILL.md",
                "---\nname: pay\ndescription: Use this to pay.\n---\nPay. mk1x",
            ),
            ("tools/t.yaml", "- {name: find, description: Finds mk2x.}"),
        ]);
        let mut world = Self {
            project,
            upstream,
            random: Rng::with_seed(seed),
            names: 2,
            story: vec![format!("seed {seed}")],
        };
        FOLDERS
            .iter()
            .chain(&FOLDERS[..3])
            .for_each(|folder| world.add_file(folder));
        let linked = world.file();
        world.project.write(
            "docs/guide.md",
            format!("# Guide\n\nRead [this](../{linked})."),
        );
        (0..3).for_each(|at| world.add_agent(at));
        for line in ["pull", "translations accept --unpinned"] {
            world.project.katalog(line).exits(0);
        }
        world.project.commit();
        world
            .project
            .katalog("promote --all --to production")
            .exits(0);
        world.project.commit();
        world
    }

    fn fresh(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    fn add_file(&mut self, folder: &str) {
        let (number, others) = (self.fresh(), self.paths("context/"));
        let link = self
            .random
            .choice(Vec::from_iter(
                others.iter().filter(|it| !it.contains("hr/")),
            ))
            .map(|to| {
                let to = &to["context/".len()..];
                format!(
                    "\n\nSee [there]({}).",
                    to.strip_prefix(folder)
                        .map_or(format!("../{to}"), str::to_owned)
                )
            });
        let text = format!(
            "---\ndescription: What rule number {number} has to say.\n---\nRule mk{number}x holds.{}\n",
            link.unwrap_or_default()
        );
        self.project.write(
            &format!("context/{folder}f{number}.md"),
            text.replace('\n', ["\n", "\r\n"][self.random.usize(..2)]),
        );
        if self.random.bool() {
            self.project.write(
                &format!("context/{folder}f{number}.de.md"),
                format!("Regel mk{number}x gilt."),
            );
        }
    }

    fn add_agent(&mut self, at: usize) {
        let mut names = Vec::from_iter(self.paths("context/").iter().map(|path| name_of(path)));
        self.random.shuffle(&mut names);
        let mut entries = Vec::from_iter(
            names[..3]
                .iter()
                .map(|name| format!("{name}: {}", ["inject", "link"][self.random.usize(..2)])),
        );
        entries.extend(
            ["faq/*: link", "co/*: inject"]
                .into_iter()
                .filter(|_| self.random.bool())
                .map(str::to_owned),
        );
        let context = if self.random.bool() {
            format!(" {{{}}}", entries.join(", "))
        } else {
            String::from_iter(entries.iter().map(|it| format!("\n  {it}")))
        };
        let overrides = format!(
            "environments:\n  staging: {{context: {{{}: off}}}}\n  production: {{model: gpt-5.4, turns_per_month: 5000, context: {{{}: inject}}}}\n",
            names[0], names[3]
        );
        let extras = [
            "skills: [pay]\n",
            "tools: [tools/t.yaml]\n",
            if at > 0 { "handoffs: [a0]\n" } else { "" },
        ];
        let extras = String::from_iter(extras.into_iter().filter(|_| self.random.u8(..3) > 0));
        let environments = if self.random.bool() {
            &overrides
        } else {
            "environments: [staging, production]\n"
        };
        let manifest = format!(
            "owner: shop\nmodel: gpt-5.5\nturns_per_month: 100\nlanguages: [en, de]\ninstructions: Be agent {at}.\ncontext:{context}\n{extras}{environments}"
        );
        self.project.write(&format!("agents/a{at}.yaml"), manifest);
    }

    /// The originals and manifests under `folder`.
    pub fn paths(&self, folder: &str) -> Vec<String> {
        let all = self.project.tree(folder).into_keys();
        all.filter(|path| !path.contains(".de.") && !path.contains(".meta."))
            .map(|path| format!("{folder}{path}"))
            .collect()
    }

    fn any(&mut self, folder: &str) -> String {
        let paths = self.paths(folder);
        self.random
            .choice(paths)
            .unwrap_or_else(|| format!("{folder}none.md"))
    }

    pub fn file(&mut self) -> String {
        self.any("context/")
    }

    pub fn agent(&mut self) -> String {
        self.any("agents/")["agents/".len()..].replace(".yaml", "")
    }

    /// The old and the new path of something that `mv` takes.
    pub fn a_move(&mut self) -> (String, String) {
        let (number, folder) = (self.fresh(), FOLDERS[self.random.usize(..4)]);
        match self.random.u8(..8) {
            0 => (self.any("agents/"), format!("agents/a{number}.yaml")),
            1 => (
                self.any("skills/").replace("/SKILL.md", ""),
                format!("skills/s{number}"),
            ),
            2 => (self.any("tools/"), format!("tools/t{number}.yaml")),
            3 => (self.any("docs/"), format!("docs/more/d{number}.md")),
            4 => (
                format!(
                    "context/{}",
                    FOLDERS[self.random.usize(1..4)].trim_end_matches('/')
                ),
                format!("context/g{number}"),
            ),
            _ => (self.file(), format!("context/{folder}f{number}.md")),
        }
    }

    /// A command that edits the project. It may well be refused.
    pub fn command(&mut self) -> String {
        let (file, agent, number) = (self.file(), self.agent(), self.fresh());
        let promote = "promote --to production --allow-dirty --allow-stale";
        match self.random.u8(..14) {
            0..3 => <[_; 2]>::from(self.a_move())
                .iter()
                .fold("mv".to_owned(), |line, path| format!("{line} {path}")),
            3 => format!("rm {}", self.a_move().0),
            4 => format!(
                "bind {} {agent} --mode {}",
                name_of(&file),
                ["inject", "link", "off"][self.random.usize(..3)]
            ),
            5 => format!(
                "new context {}f{number} --agent {agent}",
                FOLDERS[self.random.usize(..4)]
            ),
            6 => format!("translations accept {}", name_of(&file)),
            7 => format!("{promote} {agent}"),
            8 => format!("{promote} --all"),
            9 => format!("{promote} --file {}", name_of(&file)),
            10 => format!("{promote} --all --at HEAD~{}", self.random.u8(..3)),
            11 => format!("withdraw {agent} --from production"),
            12 => "check --fix".to_owned(),
            _ => "pull".to_owned(),
        }
    }

    /// An edit such as a person makes in an editor, which may leave the project with errors.
    pub fn edit_by_hand(&mut self) {
        let (file, number, kind) = (self.file(), self.fresh(), self.random.u8(..12));
        self.story.push(format!("by hand: {kind} on {file}"));
        let with_translation = [file.clone(), file.replace(".md", ".de.md")]
            .into_iter()
            .filter(|path| self.project.has(path));
        let with_translation = Vec::from_iter(with_translation);
        let set = |path: &String, settings: &str| {
            let text = self.project.read(path);
            let (head, rest) = text
                .split_once('\n')
                .filter(|(head, _)| head.trim() == "---")
                .map_or(("---", format!("---\n{text}")), |(head, rest)| {
                    (head, rest.to_owned())
                });
            if !text.contains(settings) {
                self.project
                    .write(path, format!("{head}\n{settings}\n{rest}"));
            }
        };
        match kind {
            _ if with_translation.is_empty() => self.add_file(""),
            0 => with_translation
                .iter()
                .for_each(|path| set(path, "owner: hr\nvisibility: private")),
            1 => set(&file, "enabled: false"),
            2 => with_translation
                .iter()
                .for_each(|path| self.project.remove(path)),
            3 => {
                let manifest = self.any("agents/");
                self.project
                    .replace(&manifest, "Be agent", "Be the agent or Be agent");
            }
            4 => {
                let text = [
                    "---\nowner: law\nvisibility: private\n---\nObey. mk0x",
                    "Obey it all. mk0x",
                ][self.random.usize(..2)];
                self.upstream.write("context/law.md", text);
                self.upstream.commit();
            }
            5 => self.add_file("faq/"),
            _ => self.project.write(
                &file,
                format!("{}\nEdit {number}.\n", self.project.read(&file)),
            ),
        }
    }

    pub fn run(&mut self, line: &str) -> Run {
        let run = self.project.katalog(line);
        self.story.push(format!("{line}: {:?}", run.code));
        assert!(
            matches!(run.code, Some(0..=2)),
            "{}\n{:#?}",
            run.stderr,
            self.story
        );
        run
    }

    /// Either an edit by hand or a command.
    pub fn step(&mut self) {
        if self.random.bool() {
            self.edit_by_hand();
        } else {
            let line = self.command();
            self.run(&line);
        }
    }

    /// Takes out of the manifests whatever they may no longer bind, and promotes what is left, as
    /// its owners would.
    pub fn mend(&mut self) -> bool {
        for found in
            self.project.findings().iter().filter(|it| {
                ["not-granted", "unknown-file"].contains(&it["code"].as_str().unwrap())
            })
        {
            let name = found["message"]
                .as_str()
                .unwrap()
                .split('`')
                .nth(1)
                .unwrap()
                .to_owned();
            let entry =
                regex::Regex::new(&format!(r"\n  {name}: \w+|{name}: \w+, |(, )?{name}: \w+"))
                    .unwrap();
            for path in self.paths("agents/") {
                self.project.write(
                    &path,
                    entry.replace_all(&self.project.read(&path), "").as_bytes(),
                );
            }
        }
        if self.project.katalog("check").code != Some(0) {
            self.run("promote --all --to production --allow-dirty --allow-stale");
        }
        self.project.katalog("check").code == Some(0)
    }

    /// The markers of the texts that are gone, or that `team` may not see.
    pub fn markers_hidden_from(&self, team: &str) -> BTreeSet<String> {
        let mut hidden = BTreeSet::from_iter((0..=self.names).map(|number| format!("mk{number}x")));
        let sources = self.project.sources();
        for (path, bytes) in sources
            .iter()
            .filter(|(path, _)| !path.starts_with("releases/") && !path.starts_with("proposals/"))
        {
            let text = String::from_utf8_lossy(bytes);
            let is_granted = |settings: &String| {
                team == "shop" || !path.starts_with(settings.trim_end_matches(".meta.yaml"))
            };
            if !text.contains("visibility: private")
                && sources
                    .keys()
                    .filter(|it| it.ends_with("/.meta.yaml"))
                    .all(is_granted)
            {
                hidden.retain(|marker| !text.contains(marker));
            }
        }
        hidden
    }
}

pub fn name_of(path: &str) -> String {
    path.trim_start_matches("context/").replace(".md", "")
}
