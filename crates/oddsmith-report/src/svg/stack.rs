//! Several pictures as one.

/// Sets pictures that this crate drew one above the next.
pub fn stack_svgs(pictures: &[String]) -> String {
    let (mut body, mut width, mut height) = (String::new(), 0, 0);
    for picture in pictures {
        body += &format!("<g transform=\"translate(0 {height})\">\n{picture}</g>\n");
        let size = svg_size(picture);
        (width, height) = (width.max(size[0]), height + size[1]);
    }
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
{body}</svg>
"#
    )
}

/// The width and the height of a picture that this crate drew.
pub fn svg_size(picture: &str) -> [u32; 2] {
    // The first such attribute is the picture's own, and always a whole number.
    [" width=\"", " height=\""].map(|attribute| {
        let value = picture.split_once(attribute).and_then(|(_, rest)| rest.split_once('"'));
        value.and_then(|(size, _)| size.parse().ok()).unwrap_or(0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_picture_starts_where_the_last_one_ended() {
        let picture = |width, height| format!(r#"<svg width="{width}" height="{height}"></svg>"#);
        let stack = stack_svgs(&[picture(30, 10), picture(20, 15)]);
        assert!(stack.contains(r#"viewBox="0 0 30 25""#));
        assert!(stack.contains(&format!("translate(0 10)\">\n{}", picture(20, 15))));
    }
}
