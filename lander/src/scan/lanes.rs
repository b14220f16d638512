//! Arithmetic on a vector of slacks, in lanes as narrow as the search's limit allows.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use engine::Cost;
use pulp::Simd;

use crate::wave::{Plane, Vectors};
use crate::world::Velocity;

/// The slacks of one velocity in some rows of one column. As a mask, a lane is all ones or zero.
pub type Line = Plane;

/// The lines of one horizontal speed: one for each vertical speed, from the fastest rise.
pub type Speeds = [Line; Velocity::SPAN];

pub const UNREACHED: Speeds = [Line::EMPTY; _];

/// The bytes of a lane. Lanes are signed, so that a step that is too dear just gives less than 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Short = 2,
    Int = 4,
    Long = 8,
}

impl Width {
    /// The narrowest that holds `value`.
    pub fn holding(value: Cost) -> Option<Width> {
        [Width::Short, Width::Int, Width::Long].into_iter().find(|width| value <= width.most())
    }

    #[inline(always)]
    pub const fn most(self) -> Cost {
        Cost::MAX >> (65 - 8 * self as u32)
    }

    /// The lanes of a line, which are the rows of a *band* of the map.
    #[inline(always)]
    pub const fn rows(self) -> i32 {
        (size_of::<Line>() / self as usize) as i32
    }

    #[inline(always)]
    pub fn get(self, line: &Line, lane: usize) -> Cost {
        let value = match self {
            Width::Short => cast_slice::<_, i16>(&line.0)[lane].into(),
            Width::Int => cast_slice::<_, i32>(&line.0)[lane].into(),
            Width::Long => cast_slice::<_, i64>(&line.0)[lane],
        };
        value.max(0) as Cost
    }

    #[inline(always)]
    pub fn line(self, value: impl Fn(i32) -> i64) -> Line {
        match self {
            Width::Short => from_lanes(|lane| value(lane) as i16),
            Width::Int => from_lanes(|lane| value(lane) as i32),
            Width::Long => from_lanes(value),
        }
    }

    #[inline(always)]
    pub fn mask(self, is_set: impl Fn(i32) -> bool) -> Line {
        self.line(|lane| -i64::from(is_set(lane)))
    }
}

#[inline(always)]
fn from_lanes<T: Pod>(value: impl Fn(i32) -> T) -> Line {
    let mut line = Line::EMPTY;
    (0..).zip(cast_slice_mut(&mut line.0)).for_each(|(lane, own)| *own = value(lane));
    line
}

/// The mask of the first `count` lanes.
#[inline(always)]
pub fn first_lanes(width: Width, count: usize) -> Line {
    let bytes: &[u8] = cast_slice(&[Line::FULL, Line::EMPTY]);
    bytemuck::pod_read_unaligned(
        &bytes[size_of::<Line>() - count * width as usize..][..size_of::<Line>()],
    )
}

/// The operations on lines, for one width and one vector form.
pub trait Lanes: Copy {
    const WIDTH: Width;

    /// The operations that treat a line as bits.
    fn bits(self) -> impl Vectors;

    fn max(self, a: Line, b: Line) -> Line;

    fn sub(self, a: Line, b: Line) -> Line;

    /// The most in any lane, or 0.
    fn top(self, line: Line) -> Cost;

    /// `value` in every lane, or the most that a lane holds.
    #[inline(always)]
    fn splat(self, value: Cost) -> Line {
        Self::WIDTH.line(|_| value.min(Self::WIDTH.most()) as i64)
    }

    /// The most slack at any speed.
    #[inline(always)]
    fn top_of(self, lines: &Speeds) -> Cost {
        let mut top = Line::EMPTY;
        for &line in lines {
            top = self.max(top, line);
        }
        self.top(top)
    }

    /// The slacks that are left after `price`.
    #[inline(always)]
    fn pay(self, line: Line, price: Line) -> Line {
        self.max(self.sub(line, price), Line::EMPTY)
    }

    /// Raises `known` to `new`, and returns the lanes that rose.
    #[inline(always)]
    fn raise(self, known: &mut Line, new: Line) -> Line {
        let raised = self.max(*known, new);
        let has_risen = self.max(self.sub(*known, raised), Line::FULL);
        *known = raised;
        self.bits().and(raised, has_risen)
    }

    /// The same for all speeds. It returns the most slack that is new.
    #[inline(always)]
    fn raise_all(self, known: &mut Speeds, new: &Speeds) -> Cost {
        let mut gain = Line::EMPTY;
        for (known, &new) in known.iter_mut().zip(new) {
            gain = self.max(gain, self.raise(known, new));
        }
        self.top(gain)
    }
}

/// Applies `operation` to each of the registers that a line takes.
#[inline(always)]
fn by_registers<R: Pod>(mut a: Line, b: Line, operation: impl Fn(R, R) -> R) -> Line {
    for (a, &b) in cast_slice_mut(&mut a.0).iter_mut().zip(cast_slice(&b.0)) {
        *a = operation(*a, b);
    }
    a
}

macro_rules! lanes {
    ($name:ident: $lane:ty, $max:ident, $sub:ident) => {
        #[derive(Clone, Copy)]
        pub struct $name<V>(pub V);

        impl<V: Vectors> Lanes for $name<V> {
            const WIDTH: Width = Width::$name;

            #[inline(always)]
            fn bits(self) -> impl Vectors {
                self.0
            }

            #[inline(always)]
            fn max(self, a: Line, b: Line) -> Line {
                by_registers(
                    a,
                    b,
                    #[inline(always)]
                    |a, b| self.0.simd().$max(a, b),
                )
            }

            #[inline(always)]
            fn sub(self, a: Line, b: Line) -> Line {
                by_registers(
                    a,
                    b,
                    #[inline(always)]
                    |a, b| self.0.simd().$sub(a, b),
                )
            }

            #[inline(always)]
            fn top(self, line: Line) -> Cost {
                cast_slice::<_, $lane>(&line.0).iter().copied().fold(0, <$lane>::max) as Cost
            }
        }
    };
}

lanes!(Short: i16, max_i16s, sub_i16s);
lanes!(Int: i32, max_i32s, sub_i32s);
lanes!(Long: i64, max_i64s, sub_i64s);
