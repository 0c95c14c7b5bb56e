//! What starts the runs in a slot.

use super::Driver;
use super::java::warm;
use super::python::{self, Imports};
use super::toolchain::Toolchain;
use crate::run::sandbox::Warm;

/// All but the first two are warm Pythons.
#[derive(Clone, Copy)]
pub enum Server {
    Spawner,
    Javac,
    Programs(Imports),
    Driver(&'static Driver, Imports),
    Resident(&'static Driver),
}

/// Tells servers of one toolchain apart: a role, a driver's name and the imports.
pub type Kind = (&'static str, &'static str, Imports);

impl Server {
    pub fn kind(self) -> Kind {
        match self {
            Self::Spawner => ("spawner", "", Imports::Bare),
            Self::Javac => ("javac", "", Imports::Bare),
            Self::Programs(imports) => ("programs", "", imports),
            Self::Driver(driver, imports) => ("driver", driver.name, imports),
            Self::Resident(driver) => ("resident", driver.name, Imports::Bare),
        }
    }

    pub fn warm(self, toolchain: &Toolchain) -> Option<Warm> {
        let (role, _, imports) = self.kind();
        let driver = match self {
            Self::Spawner => return None,
            Self::Javac => return Some(warm::server(toolchain)),
            Self::Programs(_) => None,
            Self::Driver(driver, _) | Self::Resident(driver) => Some(driver),
        };
        Some(python::server(toolchain, role, imports, driver))
    }
}
