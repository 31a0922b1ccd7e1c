//! Text in quotes and numbers, as Jinja2 reads them. MiniJinja has other escapes, and more numbers.

use super::printing::write_escape;

/// For what MiniJinja has read as a number.
pub fn is_numeral(written: &str) -> bool {
    let is_integer = written.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let is_padded =
        is_integer && written.starts_with('0') && !written.trim_matches(['0', '_']).is_empty();
    let follows = |mark: char, test: fn(char) -> bool| {
        written.split(mark).skip(1).all(|rest| rest.starts_with(test))
    };
    !is_padded && follows('.', |c| c.is_ascii_digit()) && follows('_', |c| c.is_ascii_hexdigit())
}

/// The text of one or more literals in a row, or the escape that cannot be read.
pub fn decoded(written: &str) -> Result<String, String> {
    let written = written.replace("\r\n", "\n").replace('\r', "\n");
    let (mut text, mut rest, mut quote) = (String::new(), written.chars(), None);
    while let Some(c) = rest.next() {
        match (c, quote) {
            ('"' | '\'', None) => quote = Some(c),
            (_, None) => {}
            _ if quote == Some(c) => quote = None,
            ('\\', _) => rest = push_escape(&mut text, rest.as_str())?.chars(),
            _ => text.push(c),
        }
    }
    Ok(text)
}

/// `after` follows a backslash. What follows the escape is returned.
fn push_escape<'a>(text: &mut String, after: &'a str) -> Result<&'a str, String> {
    let letter = after.chars().next().unwrap_or('\\');
    let octal = after.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
    let (digits, base) = match letter {
        'x' => (1..3, 16),
        'u' => (1..5, 16),
        'U' => (1..9, 16),
        'N' => return Err("\\N".to_owned()),
        '0'..='7' => (0..octal, 8),
        _ => {
            match "abfnrtv\\'\"".find(letter) {
                Some(at) => text.push(b"\x07\x08\x0c\n\r\t\x0b\\'\""[at].into()),
                None if letter == '\n' => {}
                None if letter.is_ascii() => text.extend(['\\', letter]),
                None => write_escape(text, letter),
            }
            return Ok(after.get(letter.len_utf8()..).unwrap_or_default());
        }
    };
    let code = after
        .get(digits.clone())
        .filter(|it| !it.starts_with('+'))
        .and_then(|it| u32::from_str_radix(it, base).ok());
    text.push(
        code.and_then(char::from_u32)
            .ok_or_else(|| format!("\\{}", after.get(..digits.end).unwrap_or_default()))?,
    );
    Ok(&after[digits.end..])
}
