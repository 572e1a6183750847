//! Turns the Markdown that tells about a game into HTML that can do no harm.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

const LINKED_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

/// Markdown in which HTML is text, and only links to other sites are links.
pub struct Markdown<'a>(Vec<Event<'a>>);

impl<'a> Markdown<'a> {
    pub fn parse(source: &'a str) -> Markdown<'a> {
        let mut is_linking = false;
        let keep = |event| match event {
            Event::Html(words) | Event::InlineHtml(words) if words.starts_with("<!--") => None,
            Event::Html(words) | Event::InlineHtml(words) => Some(Event::Text(words)),
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
            Event::Start(Tag::Link { ref dest_url, .. }) => {
                is_linking = LINKED_SCHEMES
                    .iter()
                    .any(|scheme| dest_url.starts_with(scheme));
                is_linking.then_some(event)
            }
            Event::End(TagEnd::Link) => is_linking.then_some(event),
            event => Some(event),
        };
        let events = Parser::new_ext(source, Options::ENABLE_TABLES);
        Markdown(events.filter_map(keep).collect())
    }

    /// Returns the words of the heading with which it opens, if it opens with one.
    pub fn title(&self) -> Option<String> {
        let (Event::Start(Tag::Heading { .. }), rest) = self.0.split_first()? else {
            return None;
        };
        let mut title = String::new();
        for event in rest {
            match event {
                Event::End(TagEnd::Heading(_)) => break,
                Event::Text(words) | Event::Code(words) => title += words,
                _ => {}
            }
        }
        (!title.is_empty()).then_some(title)
    }

    /// Returns what is inside the first paragraph, as HTML.
    pub fn first_paragraph(&self) -> String {
        let events = self.0.iter();
        let inside = events
            .skip_while(|event| !matches!(event, Event::Start(Tag::Paragraph)))
            .skip(1)
            .take_while(|event| !matches!(event, Event::End(TagEnd::Paragraph)));
        to_html(inside.cloned())
    }

    pub fn html(&self) -> String {
        to_html(self.0.iter().cloned())
    }
}

fn to_html<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_makes_no_markup_of_its_own_and_no_link_that_leads_nowhere() {
        let source = "<b>x</b> [a](../a.md) [b](javascript:b) ![c](c.png) [d](https://d.example)";
        assert_eq!(
            Markdown::parse(source).html(),
            "<p>&lt;b&gt;x&lt;/b&gt; a b c <a href=\"https://d.example\">d</a></p>\n"
        );
    }
}
