//! Writes paragraphs, headings, lists, tables and definitions.

use comrak::Node;
use comrak::nodes::{
    ListType, NodeFootnoteDefinition, NodeLinkReferenceDefinition, NodeList, NodeValue,
    TableAlignment,
};

use super::Dialect;
use super::render::{Then, Writer};
use super::tag::Tag;
use super::tags::unguard;
use crate::text::source;

const HEADINGS: [(&str, &str); 5] = [
    (r#"<h2 id=""#, "</h2>\n"),
    (r#"<h3 id=""#, "</h3>\n"),
    (r#"<h4 id=""#, "</h4>\n"),
    (r#"<h5 id=""#, "</h5>\n"),
    (r#"<h6 id=""#, "</h6>\n"),
];

impl<'a> Writer<'_, 'a> {
    pub(super) fn block(&mut self, node: Node<'a>, value: &NodeValue) -> Then {
        match value {
            NodeValue::Paragraph
                if is_in_tight_list(node)
                    || node.parent().is_some_and(|it| {
                        matches!(
                            it.data().value,
                            NodeValue::CalloutTitle | NodeValue::DescriptionTerm
                        )
                    }) =>
            {
                Then::Close("")
            }
            NodeValue::Paragraph | NodeValue::Subtext if holds_a_block(node) => Then::Close("\n"),
            NodeValue::Paragraph => self.wrap("<p>", "</p>\n"),
            NodeValue::DescriptionList => self.wrap("<dl>\n", "</dl>\n"),
            NodeValue::DescriptionTerm => self.wrap("<dt>", "</dt>\n"),
            NodeValue::DescriptionDetails => self.wrap("<dd>", "</dd>\n"),
            NodeValue::Subtext if self.dialect == Dialect::Page => self.wrap("<p>", "</p>\n"),
            NodeValue::Subtext => self.wrap(r#"<p class="tag-line">"#, "</p>\n"),
            NodeValue::HtmlBlock(block) => {
                self.text(r#"<p class="tag">"#, &block.literal, "</p>\n")
            }
            NodeValue::Heading(heading) => match self.tree.titled_by(node) {
                Some(block) => self.block_title(node, block),
                None => self.heading(node, heading.level),
            },
            NodeValue::BlockQuote => match self.tree.block(node) {
                Some(block) => self.container(node, block),
                None => self.wrap("<blockquote>", "</blockquote>\n"),
            },
            NodeValue::Callout(callout) => self.callout(node, callout),
            NodeValue::CalloutTitle => self.callout_title(node),
            NodeValue::BlockDirective(directive) => self.directive(node, directive.info.trim()),
            NodeValue::CodeBlock(code) => self.code_block(code),
            NodeValue::ThematicBreak(_) => self.wrap("<hr>\n", ""),
            NodeValue::List(list) => self.list(list),
            NodeValue::Item(_) => self.wrap("<li>", "</li>\n"),
            NodeValue::TaskItem(task) => self.task(task.symbol.is_some()),
            NodeValue::Table(_) => self.wrap(
                r#"<div class="scroll" tabindex="0"><table>"#,
                "</table></div>\n",
            ),
            NodeValue::TableRow(row) => {
                self.column = 0;
                if row.header {
                    self.wrap("<thead><tr>", "</tr></thead>\n")
                } else {
                    self.wrap("<tr>", "</tr>\n")
                }
            }
            NodeValue::TableCell => self.cell(node),
            NodeValue::FootnoteDefinition(footnote) => self.footnote(footnote),
            NodeValue::LinkReferenceDefinition(definition) => self.link_definition(definition),
            _ => Then::Close(""),
        }
    }

    fn heading(&mut self, node: Node<'a>, level: u8) -> Then {
        let line = self.tree.body_line(node.data().sourcepos.start.line);
        let heading = self.anchors.heading(node, level, line);
        let is_first = self
            .tree
            .opening()
            .is_some_and(|first| first.same_node(node));
        if heading.text.is_empty() && node.first_child().is_none()
            || is_first && heading.text == self.title
        {
            self.anchors.restart_depth();
            self.attribute(r#"<span id=""#, &heading.id, r#""></span>"#);
            return Then::Skip;
        }
        let (opener, closer) = HEADINGS[heading.depth.clamp(1, HEADINGS.len()) - 1];
        self.attribute(opener, &heading.id, r#"">"#);
        self.headings.push(heading);
        Then::Close(closer)
    }

    fn list(&mut self, list: &NodeList) -> Then {
        match (list.list_type, list.start) {
            (ListType::Bullet, _) => self.wrap("<ul>\n", "</ul>\n"),
            (ListType::Ordered, 1) => self.wrap("<ol>\n", "</ol>\n"),
            (ListType::Ordered, start) => {
                self.wrap(&format!("<ol start=\"{start}\">\n"), "</ol>\n")
            }
        }
    }

    fn task(&mut self, done: bool) -> Then {
        let (key, end) = if done {
            ("task-done", r#"" checked> "#)
        } else {
            ("task-open", r#""> "#)
        };
        let label = self.host.label(key).unwrap_or(key);
        self.attribute(
            r#"<li class="task"><input type="checkbox" disabled aria-label=""#,
            label,
            end,
        );
        Then::Close("</li>\n")
    }

    fn cell(&mut self, node: Node<'a>) -> Then {
        let mut is_header = false;
        let mut alignment = None;
        for outer in node.ancestors().skip(1).take(2) {
            match &outer.data().value {
                NodeValue::TableRow(row) => is_header = row.header && node.first_child().is_some(),
                NodeValue::Table(table) => alignment = table.alignments.get(self.column).copied(),
                _ => {}
            }
        }
        self.column += 1;
        self.html.push_str(if is_header { "<th" } else { "<td" });
        let end = match alignment {
            Some(TableAlignment::Center) => r#" class="center">"#,
            Some(TableAlignment::Right) => r#" class="right">"#,
            _ => ">",
        };
        self.wrap(end, if is_header { "</th>" } else { "</td>" })
    }

    /// GFM drops the cells that a row has beyond those of the header.
    pub(super) fn excess_cells(&mut self, last_cell: Node<'a>) {
        if self.lines.is_empty() {
            self.lines = source::lines(&self.tree.text)
                .map(|(_, line)| line.trim_end_matches('\n'))
                .collect();
        }
        let end = last_cell.data().sourcepos.end;
        let rest = self
            .lines
            .get(end.line.saturating_sub(1))
            .and_then(|line| line.get(end.column..));
        if let Some(excess) = rest.and_then(|rest| rest.strip_prefix('|')) {
            self.aside(&unguard(excess.trim_matches(['|', ' ', '\t'])));
        }
    }

    fn footnote(&mut self, footnote: &NodeFootnoteDefinition) -> Then {
        if footnote.total_references > 0 && self.footnotes.insert(footnote.name.clone()) {
            let back = self.host.label("footnote-back").unwrap_or_default();
            self.attribute(r#"<div class="footnote" id="fn:"#, &footnote.name, r#"">"#);
            self.attribute(
                r##"<a class="footnote-name" href="#fnref:"##,
                &footnote.name,
                "",
            );
            self.attribute(r#"" title=""#, back, r#"">"#);
            self.text("", &footnote.name, "</a><div>");
        } else {
            self.text(
                r#"<div class="footnote"><span class="footnote-name">"#,
                &footnote.name,
                "</span><div>",
            );
        }
        Then::Close("</div></div>\n")
    }

    /// A definition that no link uses is a well-known way to write a hidden comment.
    fn link_definition(&mut self, definition: &NodeLinkReferenceDefinition) -> Then {
        if self.dialect == Dialect::Page {
            return Then::Skip;
        }
        let root = self.tree.root;
        let used = self
            .used_labels
            .get_or_insert_with(|| root.descendants().filter_map(used_label).collect());
        // Of two definitions with one label, links use the first.
        if used.remove(&definition.normalized_label) {
            return Then::Skip;
        }
        let source = format!(
            "[{}]: {} {}",
            definition.label, definition.url, definition.title
        );
        self.text(
            r#"<p class="aside">"#,
            &unguard(source.trim_end()),
            "</p>\n",
        )
    }
}

fn used_label(node: Node<'_>) -> Option<String> {
    let (NodeValue::Link(link) | NodeValue::Image(link)) = &node.data().value else {
        return None;
    };
    Some(NodeLinkReferenceDefinition::new(link.reference.as_deref()?, "", "").normalized_label)
}

fn is_in_tight_list(paragraph: Node<'_>) -> bool {
    let list = paragraph.parent().and_then(|item| item.parent());
    list.is_some_and(|list| matches!(&list.data().value, NodeValue::List(list) if list.tight))
}

/// A `<p>` around an element such as `<details>` would end before the element does.
fn holds_a_block(line: Node<'_>) -> bool {
    line.children().any(|child| matches!(&child.data().value, NodeValue::Raw(tag) if Tag::alone(tag).is_some_and(Tag::is_block)))
}
